format_version: 1
recipes:
- id: cloudflare/record-version-2
  types:
  - cloudflare:index/record:Record
  to: '>=4.0.0,<5.36.0'
  markers:
  - 0
  - 1
  reason: the upgrader from version 1 declares only `data`, so the bridge loses all
    else
  marker: 2
  edits:
  - op: clear
    path: data
    in: outputs
    reason: an unused `data` is null from 4.0 on
  - op: unwrap
    path: data
    in: inputs
    reason: 3.x stored this object inside a list
