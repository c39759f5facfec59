name: Keyless

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: keyless-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    name: Lint and test
    runs-on: ubuntu-latest
    timeout-minutes: 75
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/setup
      - run: npm run lint
      - run: npm run typecheck
      - run: npm test
      - run: npm run test:slow

  gate:
    name: Regression gate (mock model)
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/setup
      - run: >-
          npm run bench -- --route all --out results/runs/ci --baseline results/baseline.json
          --junit results/runs/junit.xml --markdown "$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: mock-run
          path: results/runs
