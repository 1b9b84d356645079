name: Buy two things
description: Each purchase is charged once, whatever came before it.
tags: [smoke]
meta: { testrail: C101 }
steps:
  - include: { file: _parts/buy.yaml, vars: { item: Bread } }
  - include: { file: _parts/buy.yaml, vars: { item: Potion } }
