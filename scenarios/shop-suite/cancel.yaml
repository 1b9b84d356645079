name: Cancel a purchase
meta: { testrail: C102 }
rules:
  - { name: confirm, off: true }
steps:
  - click: { use: buy, vars: { item: Bread } }
  - click: ConfirmDialog//CancelButton
  - expect: { visible: { use: coins, number: 1200 } }
    for: 2s
