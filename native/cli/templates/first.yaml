# Run it in the open Editor with: statebridge run scenarios --launch editor
# While the game plays, `statebridge snapshot` lists the names to use in further steps.
name: The game starts
steps:
  - name: there is something to press
    expect: { clickable: "*" }
    timeout: 30s
  # - click: StartButton
  # - expect: { visible: { text: Welcome } }
