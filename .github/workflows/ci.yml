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
    name: Lint and test (${{ matrix.os }}, Node ${{ matrix.node }})
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        node: [lts/*]
        include:
          # The oldest line that package.json allows.
          - { os: ubuntu-latest, node: '20' }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/setup
        with:
          node-version: ${{ matrix.node }}
      # On Linux the tests install Redis themselves. Windows has no build of it, so the queue's tests are skipped there.
      - if: runner.os == 'macOS'
        run: brew install redis
      - run: npm run lint
      - run: npm run typecheck
      - run: npm test
      - run: npm run test:slow

  gate:
    name: Regression gate (mock model)
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/setup
      - run: >-
          npm run bench -- --route all --out results/runs/ci --baseline results/baseline.json
          --junit results/runs/junit.xml --markdown "$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: mock-run
          path: results/runs
