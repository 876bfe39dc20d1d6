# Each week: finds the outdated packages, and opens one pull request for each group of them.
name: Upgrade providers

on:
  schedule:
    - cron: "41 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

concurrency: upgrade-providers

jobs:
  outdated:
    runs-on: ubuntu-latest
    outputs:
      groups: ${{ steps.groups.outputs.groups }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      # A hidden folder, so that `outdated` does not find the examples in it.
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.ASSISTANT_REPOSITORY }}
          ref: ${{ vars.ASSISTANT_REF }}
          path: .assistant
          persist-credentials: false
      - uses: pulumi/actions@v6
      - id: outdated
        uses: ./.assistant/deploy/action
        with:
          arguments: outdated
          summary: "false"
      # One project's failure fails this job, and still lets the others get their pull requests.
      - id: groups
        if: ${{ !cancelled() && steps.outdated.outputs.result }}
        env:
          RESULT: ${{ steps.outdated.outputs.result }}
        run: |
          jq -r '.errors[].message' "$RESULT.json"
          echo "groups=$(jq -c '[.groups[]? | .releases |= join(" ")]' "$RESULT.json")" >> "$GITHUB_OUTPUT"

  propose:
    needs: outdated
    if: ${{ !cancelled() && needs.outdated.outputs.groups && needs.outdated.outputs.groups != '[]' }}
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        group: ${{ fromJSON(needs.outdated.outputs.groups) }}
    permissions:
      contents: write
      id-token: write
      pull-requests: write
    steps:
      # With every branch, so that `propose` sees what others pushed to its own.
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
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
      # Exit 3 still makes a branch, with work left for a person. The next step decides.
      - id: propose
        uses: ./.assistant/deploy/action
        continue-on-error: true
        with:
          arguments: >-
            propose ${{ matrix.group.releases }} --cwd ${{ matrix.group.folder }}
            --branch upgrade/${{ matrix.group.name }}
          summary: "false"
      # A pull request that `github.token` opens starts no workflow. To have your checks run on it,
      # use an app's token here.
      - id: open
        env:
          GH_TOKEN: ${{ github.token }}
          RESULT: ${{ steps.propose.outputs.result }}
        run: |
          if ! branch=$(jq -er .branch "$RESULT.json"); then
            jq -r '.stacks[].errors[].message' "$RESULT.json"
            exit 1
          fi
          title=$(jq -r .title "$RESULT.json")
          jq -r .text "$RESULT.json" > "$RESULT.md"
          gh auth setup-git
          git push --force-with-lease origin "$branch"
          number=$(gh pr list --head "$branch" --json number,isCrossRepository \
            --jq 'map(select(.isCrossRepository | not))[0].number // empty')
          if [ -n "$number" ]; then
            gh pr edit "$number" --title "$title" --body-file "$RESULT.md"
          else
            draft=$(jq '.safe_to_deploy | not' "$RESULT.json")
            gh pr create --head "$branch" --title "$title" --body-file "$RESULT.md" --draft="$draft"
          fi
