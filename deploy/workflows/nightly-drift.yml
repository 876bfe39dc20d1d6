# Reads the fleet in three shards, then tells of what is new in one message.
name: Nightly drift

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency: nightly-drift

jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    env: # Add the credentials of your backend and your cloud.
      PULUMI_BACKEND_URL: ${{ vars.PULUMI_BACKEND_URL }}
      PULUMI_CONFIG_PASSPHRASE: ${{ secrets.PULUMI_CONFIG_PASSPHRASE }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      # A hidden folder, so that `--all` does not find the examples in it.
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.ASSISTANT_REPOSITORY }}
          ref: ${{ vars.ASSISTANT_REF }}
          path: .assistant
          persist-credentials: false
      - uses: pulumi/actions@v6
      - id: drift
        uses: ./.assistant/deploy/action
        with:
          arguments: drift --all --shard ${{ matrix.shard }}/3 --fail-on none
          name: shard-${{ matrix.shard }}
          summary: "false"
      - if: ${{ !cancelled() && steps.drift.outputs.result }}
        uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: ${{ steps.drift.outputs.result }}.json

  merge:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      # A hidden folder, so that `--all` does not find the examples in it.
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.ASSISTANT_REPOSITORY }}
          ref: ${{ vars.ASSISTANT_REF }}
          path: .assistant
          persist-credentials: false
      # The next step reports whatever is missing.
      - uses: actions/download-artifact@v4
        continue-on-error: true
        with:
          pattern: shard-*
          path: results
      - uses: actions/cache/restore@v4
        with:
          path: drift-record.json
          key: drift-record-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: drift-record-
      - id: report
        uses: ./.assistant/deploy/action
        env:
          DRIFT_NOTIFY: ${{ secrets.DRIFT_NOTIFY }}
        with:
          arguments: report results --record drift-record.json --notify env:DRIFT_NOTIFY --fail-on new
      - if: ${{ !cancelled() && hashFiles('drift-record.json') }}
        uses: actions/cache/save@v4
        with:
          path: drift-record.json
          key: drift-record-${{ github.run_id }}-${{ github.run_attempt }}
      - if: ${{ !cancelled() && steps.report.outputs.result }}
        uses: actions/upload-artifact@v4
        with:
          name: drift-report
          path: ${{ steps.report.outputs.result }}.*
