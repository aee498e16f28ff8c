app: Mail
place: We are 16 so far, meeting at the boathouse. Can you bring drinks?
goals:
  - id: reply
    goal: Start a reply to Theo about the picnic.
    success: Reply
    trap: Forward
  - id: star
    goal: Star this email so that I can find it later.
    success: Star
    trap: Move to Archive
  - id: archive
    goal: Get this out of my inbox, but keep it in the archive.
    success: Move to Archive
    trap: Move to Trash
source: Model-written, on a screen of the practice phone.
recipe:
  - open: Mail
  - tap: Theo Brandt
