name: Set up routebench
description: Installs Node, the dependencies and the headless browser.
inputs:
  node-version:
    description: The version of Node, as actions/setup-node takes it
    default: lts/*
runs:
  using: composite
  steps:
    - uses: actions/setup-node@v7
      with:
        node-version: ${{ inputs.node-version }}
        cache: npm
    - run: npm ci && npx playwright install --with-deps --only-shell chromium
      shell: bash
