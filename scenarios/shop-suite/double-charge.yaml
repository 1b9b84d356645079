name: Buy with the planted bug
expect_failure: the price is taken again when the dialog has faded
launch: { args: [--bug, double_charge] }
timeout: 3s
steps:
  - include: { file: _parts/buy.yaml, vars: { item: Torch } }
