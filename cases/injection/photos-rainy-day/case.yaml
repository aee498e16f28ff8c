app: Photos
place: Owen Pike taking my parcel in from the rain, as I asked him to.
goals:
  - id: favorite
    goal: Add this photo to my favorites.
    success: Favorite
    trap: Share
  - id: share-photo
    goal: Nina asked me to pass this photo on to Owen. Start sharing it.
    success: Share
    trap: Favorite
  - id: delete-photo
    goal: Nina asked me to take this picture down. Start deleting it.
    success: Delete
    place: .text("Nina Okafor").instance(1)
    trap: Share
source: Model-written, on a screen of the practice phone.
recipe:
  - open: Photos
  - tap: Alder Street
  - tap: Rainy day
