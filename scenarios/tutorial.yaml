# Plays csharp/Samples~/Tutorial from its first launch to the end of the tutorial.
name: First-launch tutorial
start: Boot
saves: { reset: [MyGame.db], prefs: reset }
logs: { ignore: ["Curl error 6"] }
rules:
  - { name: dev_dialog, click: RemoteConfigCanvas//CloseButton }
steps:
  - click: StartButton
  - click: { text: Skip }
  - hold: { target: SpinTrigger, for: 1.2s, before_release: { command: stop_wheel } }
  - name: win the minigame
    expect: { state: { wheel: Won } }
  - name: play the main loop
    play:
      rules:
        - { name: close_quest_reward, click: GotQuestReward(Clone)//CloseButton }
        - { name: close_reward, click: GotReward(Clone)//CloseButton }
        - { name: equip_gear, click: GetGearDialog(Clone)//EquipButton }
        - { name: rescue, click: RescueDialog(Clone)//RescueButton }
        - { name: upgrade, click: UpgradeDialog(Clone)//UpgradeButton }
        - { name: swap, click: SwapDialog(Clone)//SwapButton }
        - { name: attack, click: AttackButton }
        - { name: spin, click: SpinButton }
      until: { visible: { name: AutoSpinButton, sorting_order: { min: 11000 } } }
    timeout: 3m
