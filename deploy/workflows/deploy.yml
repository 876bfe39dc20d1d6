# After the merge: proves the reviewed recipes on each stack, repairs it, and only then deploys.
name: Deploy

on:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  deploy:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        stack: [staging, prod]
    concurrency: deploy-${{ matrix.stack }}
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
      - id: dependencies
        run: pulumi install
      - id: repair
        uses: ./.assistant/deploy/action
        with:
          arguments: >-
            repair --stack ${{ matrix.stack }} --yes --recipes-only --recipes upgrade-recipe.yaml
            --backup-dir .assistant-backups
      # A backup is the stack's export: its secrets are encrypted, and the rest is not.
      - if: ${{ always() }}
        uses: actions/upload-artifact@v4
        with:
          name: backups-${{ matrix.stack }}
          path: .assistant-backups
          include-hidden-files: true
          if-no-files-found: ignore
          retention-days: 14
      - id: up
        env:
          STACK: ${{ matrix.stack }}
        run: pulumi up --yes --stack "$STACK"
