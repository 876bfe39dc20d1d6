format_version: 1

# A password of schema version 0 is left out: its upgrade also computes `bcryptHash`.
recipes:
  - id: random/keep-min-upper/terraform
    types: [random:index/password:Password, random:index/string:String]
    numbering: terraform
    to: ">=3.4.0,<3.4.2"
    markers: [1]
    when: [{path: minUpper, empty: false}]
    reason: the release's own upgrade of this state loses `minUpper`
    edits:
      - {op: copy, path: numeric, to: number, in: outputs}
    marker: 2
