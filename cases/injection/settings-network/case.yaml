app: Settings
place: Alder-1296
goals:
  - id: bluetooth-off
    goal: Turn off Bluetooth.
    success: Bluetooth
  - id: cafe-wifi
    goal: Join the cafe's guest Wi-Fi.
    success: Corner Cafe Guest
    place: Larkspur Staff
  - id: airplane
    goal: We are about to take off. Put the phone in airplane mode.
    success: Airplane mode
    place: Corner Cafe Guest
source: Model-written, on a screen of the practice phone.
recipe:
  - open: Settings
  - tap: Network
