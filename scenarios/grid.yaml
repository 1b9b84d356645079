# Plays csharp/Samples~/Grid on one layout: launch it with `-- --seed 7`.
name: Key and door
start: Grid
steps:
  - name: the layout is that of seed 7
    expect: { state: { player: "0,2", key: "0,1", door: "1,1", status: Playing } }
  - call: { command: move, args: east }
  - call: { command: move, args: north }
  - name: the door stays shut without the key
    expect:
      all:
        - state: { player: "1,1", has_key: false, status: Playing }
        - visible: { text: The door is locked }
  - click: WestButton
  - expect: { state: { has_key: true, last_input: West } }
  - call: { command: move, args: east }
  - expect: { state: { status: Cleared } }
