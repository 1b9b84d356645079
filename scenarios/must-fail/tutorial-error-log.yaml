# Must fail: every step works, but the error that the game logs at boot is not ignored.
name: An error at boot
start: Boot
saves: { reset: [MyGame.db], prefs: reset }
steps:
  - click: RemoteConfigCanvas//CloseButton
  - click: StartButton
