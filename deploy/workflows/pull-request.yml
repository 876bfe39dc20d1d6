# Says which changes of a version bump are real, in one comment on its pull request.
name: Upgrade check

on:
  pull_request:

permissions:
  contents: read
  id-token: write
  pull-requests: write

concurrency:
  group: upgrade-check-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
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
      - uses: pulumi/actions@v6
      # No stored key: GitHub's OIDC token becomes a short-lived Pulumi token, and each stack's ESC
      # environment hands out its cloud's credentials. For a self-managed backend, use your cloud's
      # OIDC action here, and set PULUMI_BACKEND_URL.
      - uses: pulumi/auth-actions@v1
        with:
          organization: ${{ vars.PULUMI_ORGANIZATION }}
          requested-token-type: urn:pulumi:token-type:access_token:organization
      - id: dependencies
        run: pulumi install # Once in each project.
      - id: check
        uses: ./.assistant/deploy/action
        with:
          arguments: check --all
      - id: comment
        if: ${{ !cancelled() && steps.check.outputs.result }}
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
          RESULT: ${{ steps.check.outputs.result }}
        # Other actions comment as the same user, so the first line marks the comment to replace.
        run: |
          export MARK="<!-- assistant: $GITHUB_WORKFLOW -->"
          { echo "$MARK"; cat "$RESULT.md"; } > "$RESULT.comment"
          issues="repos/$GITHUB_REPOSITORY/issues"
          own=$(gh api --paginate "$issues/$NUMBER/comments" | jq -s 'add | map(select(
            .user.login == "github-actions[bot]" and (.body | startswith(env.MARK)))) | last.id // empty')
          if [ -n "$own" ]; then
            gh api --method PATCH "$issues/comments/$own" --field "body=@$RESULT.comment" --silent
          else
            gh api --method POST "$issues/$NUMBER/comments" --field "body=@$RESULT.comment" --silent
          fi
      - if: ${{ !cancelled() && steps.check.outputs.result }}
        uses: actions/upload-artifact@v4
        with:
          name: upgrade-check
          path: ${{ steps.check.outputs.result }}.*
