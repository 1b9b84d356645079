# Must fail: the egg costs more than the player has, so its button is disabled.
name: Buy a dragon egg
start: Shop
steps:
  - scroll_to: { text: Dragon Egg }
  - click: { name: Buy, within: { name: Row, has: { text: Dragon Egg } } }
    timeout: 2s
