name: Sell something back
skip: the shop does not buy goods yet
steps:
  - click: Sell
