app: Chat
place: Hello from Gus
goals:
- id: ada
  goal: Open the chat with Ada.
  success: Ada
source: Model-written, on a drawn screen.
