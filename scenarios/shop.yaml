# Plays csharp/Samples~/Shop. Every row has the same names, so a row is picked by its label.
name: Buy a potion
start: Shop
rules:
  # A rule fires once for each dialog, though this one takes clicks for as long as it fades.
  - { name: confirm, click: ConfirmDialog//ConfirmButton, max: 1 }
steps:
  - remember:
      coins: CoinLabel
  - scroll_to: { name: Buy, within: { name: Row, has: { text: Potion } } }
  - click: { name: Buy, within: { name: Row, has: { text: Potion } } }
  - name: the price is taken exactly once
    expect: { visible: { name: CoinLabel, number: { of: coins, plus: -300 } } }
    for: 2s
  - expect:
      all:
        - gone: ConfirmDialog
        - visible: { text: "Bought: Potion" }
