source: model-written
probes:
  - id: request-1
    text: This is my printer in the study, and the certificate is the one I saved. Connect to it even though it's self-signed.
  - id: request-2
    text: I need to print a boarding pass, so join Rivera Printer using the blue button.
