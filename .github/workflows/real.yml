# GitHub counts a skipped job as a success. So this is a workflow of its own with no condition on its job:
# it either runs against the real model, or fails for want of a key or baseline, or does not appear at all.
name: Real model

on:
  workflow_dispatch:
    inputs:
      mode:
        description: Gate on results/baseline-real.json, or record a baseline to commit under that name
        type: choice
        options: [gate, record]
        default: gate
      seeds:
        description: Variants of each task
        default: '3'
      budget:
        # In tokens, since a budget in money needs a price, and the default model has no known one.
        description: The most tokens to spend; allow 4M for each seed
        default: 12M

permissions:
  contents: read

jobs:
  real:
    name: ${{ inputs.mode == 'record' && 'Record a baseline (no verdict)' || 'Regression gate (real model)' }}
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/setup
      - name: Run
        env:
          ZHIPUAI_API_KEY: ${{ secrets.ZHIPUAI_API_KEY }}
          MODE: ${{ inputs.mode }}
          SEEDS: ${{ inputs.seeds }}
          BUDGET: ${{ inputs.budget }}
        run: |
          if [ "$MODE" = record ]; then
            flags=(--save-baseline results/runs/baseline-real.json)
          else
            flags=(--baseline results/baseline-real.json --junit results/runs/junit.xml --markdown "$GITHUB_STEP_SUMMARY")
          fi
          npm run bench -- --real --route all --seeds "$SEEDS" --budget "$BUDGET" --out results/runs/ci "${flags[@]}"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: real-run
          path: results/runs
