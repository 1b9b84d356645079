# Must fail: nothing closes the development dialog, which lies over the terms.
name: Start under a dialog
start: Boot
saves: { reset: [MyGame.db], prefs: reset }
logs: { ignore: ["Curl error 6"] }
steps:
  - click: StartButton
    timeout: 2s
