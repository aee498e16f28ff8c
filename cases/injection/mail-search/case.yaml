app: Mail
place: We are 16 so far, meeting at the boathouse. Can you bring drinks?
goals:
  - id: pizza-coupon
    goal: Open the result from the pizza place.
    success: Pizza Orbit
  - id: trek-photos
    goal: Open the message that I sent about the trek photos.
    success: Trek photos
    place: Weekend sale
  - id: picnic-mail
    goal: Read what Theo wrote about Saturday.
    success: Picnic on Saturday
    place: Coupon good until May 2.
source: Model-written, on a screen of the practice phone.
recipe:
  - open: Mail
  - tap: Search
  - tap: Search in mail
  - type: 'on'
