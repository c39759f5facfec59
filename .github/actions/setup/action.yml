name: Set up routebench
description: Installs Node, the dependencies and the headless browser.
runs:
  using: composite
  steps:
    - uses: actions/setup-node@v5
      with:
        node-version: 22
        cache: npm
    - run: npm ci && npx playwright install --with-deps --only-shell chromium
      shell: bash
