app:
  run: node server.mjs
  ready: /health
  data: ./seed
defaults:
  login: ./login.ts
tasks:
  - id: set-price
    goal: Set the kettle's price to 45.
    play: ./plays.ts
    check:
      request: GET /api/prices
      json: [{ id: 17, price: 45 }]
    solution:
      - { type: '45', into: { text: Price, exact: true } }
      - click: { text: Save }
  - id: import-prices
    goal: Import prices.csv.
    files: [./prices.csv]
    play: ./plays.ts#imports a list
    reset: { request: POST /reset }
    check:
      run: node check.mjs
    solution:
      - { type: prices.csv, into: { text: Price list, role: button } }
