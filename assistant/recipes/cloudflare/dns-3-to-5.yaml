format_version: 1

recipes:
  - id: cloudflare/record-version-2
    types: [cloudflare:index/record:Record]
    markers: [0, 1]
    to: ">=4.0.0,<5.36.0"
    reason: the upgrader from version 1 declares only `data`, so the bridge loses all else
    marker: 2
    edits: &data-block
      - {op: clear, path: data, in: outputs, reason: "an unused `data` is null from 4.0 on"}
      - {op: unwrap, path: data, in: inputs, reason: "3.x stored this object inside a list"}

  - id: cloudflare/record-version-3
    types: [cloudflare:index/record:Record]
    markers: [0, 1]
    to: ">=5.36.0,<6.0.0"
    reason: the upgrader from version 1 wraps `data` twice, and the next one blanks `value`
    marker: 3
    edits: *data-block

known_issues:
  - id: cloudflare/record-replaced
    provider: cloudflare
    types: [cloudflare:index/record:Record]
    versions: ">=4.0.0,<6.0.0"
    symptom: churn
    summary: Records written by 3.x are replaced, or fail. No release is known to fix it.
    link: https://github.com/pulumi/pulumi-cloudflare/issues/325
