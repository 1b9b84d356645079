name: Tutorial
steps:
  - click: StartButton
  - play: { rules: [{ name: spin, click: SpinButton }], until: { visible: Done } }
  - screenshot
