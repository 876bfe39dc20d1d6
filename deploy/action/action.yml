name: Pulumi upgrade assistant
description: Runs one `assistant` command, and saves its result as JSON, Markdown and HTML.

inputs:
  arguments:
    description: The command and its flags, split at spaces. No shell reads them.
    required: true
  name:
    description: The name of the result files, without a suffix.
    default: assistant
  summary:
    description: Whether to write the Markdown, the HTML and the job's summary. A shard has none.
    default: "true"

outputs:
  exit-code:
    description: 0 nothing to act on, 1 failed or incomplete, 2 wrong usage, 3 findings.
    value: ${{ steps.run.outputs.exit-code }}
  result:
    description: The path of the result files, without `.json`, `.md` or `.html`.
    value: ${{ steps.run.outputs.result }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.12"
        update-environment: false

    # An environment of its own, off PATH, leaves the program's Pulumi SDK alone.
    - id: install
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        source="$GITHUB_ACTION_PATH/../.."
        "$PYTHON" -m venv "$RUNNER_TEMP/assistant-venv"
        bin="$RUNNER_TEMP/assistant-venv/bin"
        [ -d "$bin" ] || bin="$RUNNER_TEMP/assistant-venv/Scripts"
        "$bin/python" -m pip install --quiet --constraint "$source/constraints.txt" "$source"
        echo "assistant=$bin/assistant" >> "$GITHUB_OUTPUT"

    - id: run
      shell: bash
      env:
        ASSISTANT: ${{ steps.install.outputs.assistant }}
        ARGUMENTS: ${{ inputs.arguments }}
        NAME: ${{ inputs.name }}
        SUMMARY: ${{ inputs.summary }}
      run: |
        read -ra words <<< "${ARGUMENTS//$'\n'/ }"
        result="$RUNNER_TEMP/$NAME"
        code=0
        "$ASSISTANT" "${words[@]}" --format json > "$result.json" || code=$?
        if [ "$SUMMARY" = true ]; then
          # These repeat the exit code, which is already kept.
          "$ASSISTANT" report "$result.json" --format markdown > "$result.md" || true
          "$ASSISTANT" report "$result.json" --format html > "$result.html" || true
          cat "$result.md" >> "$GITHUB_STEP_SUMMARY"
        fi
        printf 'exit-code=%s\nresult=%s\n' "$code" "$result" >> "$GITHUB_OUTPUT"
        exit "$code"
