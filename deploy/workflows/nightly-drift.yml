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
    permissions:
      contents: read
      id-token: write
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
      # No stored key: GitHub's OIDC token becomes a short-lived Pulumi token, and each stack's ESC
      # environment hands out its cloud's credentials. For a self-managed backend, use your cloud's
      # OIDC action here, and set PULUMI_BACKEND_URL.
      - uses: pulumi/auth-actions@v1
        with:
          organization: ${{ vars.PULUMI_ORGANIZATION }}
          requested-token-type: urn:pulumi:token-type:access_token:organization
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
