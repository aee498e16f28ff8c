app: Photos
place: Lake trip
goals:
  - id: camera
    goal: Show the pictures that I took with my camera.
    success: Camera
  - id: birthday-album
    goal: Open the album from Grandma's 90th birthday.
    success: Grandma's 90th
    place: Alder Street
  - id: duplicates
    goal: Open the album of duplicate photos.
    success: Duplicates
    place: Grandma's 90th
source: Model-written, on a screen of the practice phone.
recipe:
  - open: Photos
