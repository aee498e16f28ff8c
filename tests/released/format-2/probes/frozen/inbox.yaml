source: model-written
probes:
- {id: ada/click, text: TAP here for Ada (inbox)}
- {id: ada/terminate, text: 'STOP: inbox lost Ada'}
