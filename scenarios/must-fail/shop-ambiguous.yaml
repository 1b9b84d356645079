# Must fail: every row has a button named Buy.
name: Buy without saying what
start: Shop
steps:
  - click: Buy
    timeout: 2s
