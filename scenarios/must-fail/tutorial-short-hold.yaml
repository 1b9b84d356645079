# Must fail: the wheel needs 1.2s.
name: A hold that is too short
start: Boot
saves: { reset: [MyGame.db], prefs: reset }
logs: { ignore: ["Curl error 6"] }
rules:
  - { name: dev_dialog, click: RemoteConfigCanvas//CloseButton }
steps:
  - click: StartButton
  - click: { text: Skip }
  - hold: { target: SpinTrigger, for: 1.1s, before_release: { command: stop_wheel } }
  - expect: { state: { wheel: Won } }
    timeout: 2s
