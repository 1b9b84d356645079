version: 1
timeout: 20s
input: events
logs: { ignore: ["Curl error 6"], stop: true }
vars: { player: Ann }
rules:
  - { name: greeting, click: { text: "Hello ${player}" } }
