# Buys ${item}, and checks that its price is taken exactly once.
- scroll_to: { use: buy }
- remember: { coins: { use: coins }, price: { use: price } }
- click: { use: buy }
- expect: { log: { matches: 'Charged \d+ for ${item}$' } }
- expect: { visible: { use: coins, number: { of: coins, minus: price } } }
  for: 0.5s
