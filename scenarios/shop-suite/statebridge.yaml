# What every scenario and test of this folder shares. They play csharp/Samples~/Shop.
launch: { screen: 1280x720 }
saves: { reset: ["."] }
tags: [shop]
retries: 1
selectors:
  row: { name: Row, has: { text: "${item}" } }
  buy: { name: Buy, within: { use: row } }
  price: { name: Price, within: { use: row } }
  coins: TopBar/CoinLabel
rules:
  - name: confirm
    steps:
      - click: ConfirmDialog//ConfirmButton
      - expect: { gone: ConfirmDialog }
before:
  - expect: { visible: { use: coins } }
after:
  - name: nothing is left to answer
    expect: { gone: ConfirmDialog }
