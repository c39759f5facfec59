app:
  run: node node_modules/node-red/red.js --settings settings.cjs --userDir "$ROUTEBENCH_DATA"
  ready: /api/status # one of the seed flows, which start after the editor does
  data: ./seed

defaults:
  category: node-red
  play: ./plays.ts
  reset: { run: node reset.js }
  maxSteps: 25

tasks:
  - id: wire-nodes
    goal: Wire Soil probe to Moisture log, and deploy.
    check:
      request: GET /flows
      json: [{ id: soil-probe, wires: [[moisture-log]] }]

  - id: wire-second-output
    goal: Wire the second output of "Too hot?" to Close vents, and deploy.
    check:
      request: GET /flows
      json: [{ id: too-hot, wires: [[open-vents], [close-vents]] }]

  - id: add-node
    goal: Add a new debug node to the Greenhouse flow, wire Rain gauge to it, and deploy.
    check: { run: node check.js add-node }

  - id: delete-node
    goal: Delete the node named Scratch output, and deploy.
    check: { run: node check.js delete-node }

  - id: fix-function
    goal: In the Weather API flow, To Fahrenheit adds 23 where it should add 32. Fix its code, and deploy.
    check: { run: node check.js fix-function }

  - id: edit-template
    goal: Make the Weather API's status reply say "online" in place of "maintenance", and deploy.
    check: { run: node check.js edit-template }

  - id: import-flow
    goal: Import the flow in frost-alarm.json, and deploy.
    files: [./frost-alarm.json]
    check:
      request: GET /flows
      json: [{ type: tab, label: Frost alarm }, { type: debug, name: Frost warning }]

  - id: change-threshold
    goal: The vents open above 30 degrees. Make that 27, and deploy.
    check:
      request: GET /flows
      json: [{ id: too-hot, rules: [{ t: gt, v: 27 }, { t: else }] }]

  - id: change-interval
    goal: Make Thermometer repeat every 2 hours, and deploy.
    check:
      request: GET /flows
      json: [{ id: thermometer, repeat: 7200 }]

  - id: rename-flow
    goal: Rename the Greenhouse flow to Polytunnel, and deploy.
    check:
      request: GET /flows
      json: [{ id: greenhouse, label: Polytunnel }]

  - id: disable-flow
    goal: Disable the Old dashboard flow without deleting it, and deploy.
    check:
      request: GET /flows
      json: [{ id: legacy, disabled: true }]

  - id: read-payload
    goal: What payload does the node named Poll gateway send? Answer with the payload alone.
    check:
      answer: gw-7731
