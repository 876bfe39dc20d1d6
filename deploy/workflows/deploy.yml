# After the merge: proves the reviewed recipes on each stack, repairs it, and only then deploys.
name: Deploy

on:
  push:
    branches: [main]

permissions:
  contents: read
  id-token: write

jobs:
  deploy:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        stack: [acme/staging, acme/prod]
    concurrency: deploy-${{ matrix.stack }}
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
      - id: dependencies
        run: pulumi install
      # Until an upgrade needs a repair, the repository has no recipe.
      - id: recipe
        run: |
          [ -f upgrade-recipe.yaml ] || echo 'format_version: 1' > upgrade-recipe.yaml
      # Any exit but 0 stops the job here. Exit 0 means that `pulumi up` does only what the program
      # says, or what assistant.toml accepts. Do not add `--fail-on` or `continue-on-error`.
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
          name: backups-${{ strategy.job-index }} # A name cannot hold the slash of `org/stack`.
          path: .assistant-backups
          include-hidden-files: true
          if-no-files-found: ignore
          retention-days: 14
      - id: up
        env:
          STACK: ${{ matrix.stack }}
        run: pulumi up --yes --stack "$STACK"
