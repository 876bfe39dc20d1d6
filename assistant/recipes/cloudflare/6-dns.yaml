format_version: 1

recipes:
  - id: cloudflare/6/record
    types: [cloudflare:index/record:Record]
    to: ">=6.0.0,<7.0.0"
    reason: 6.x calls this type `DnsRecord`
    successor: cloudflare:index/dnsRecord:DnsRecord
    code: ["Replace `Record` with `DnsRecord`."]

  # By marker, because a bump that shows no change leaves the old outputs under the new provider.
  - &shape
    id: cloudflare/6/record-shape
    types: [cloudflare:index/record:Record, cloudflare:index/dnsRecord:DnsRecord]
    markers: [1, 2, 3]
    to: ">=6.15.0,<7.0.0"
    reason: 6.x has no upgrader for what 3.x and 4.x wrote, and the one for 5.x loses `value`
    marker: 500
    edits:
      - op: drop
        path: value
        in: outputs
        reason: the program sets `content`, and this is what `value` was before that
        when:
          - {path: value, empty: false}
          - {path: content, empty: false}
          - {path: content, in: inputs, empty: false}
      - {op: move, path: value, to: content, reason: "`value` is now `content`"}
      - {op: drop, path: allowOverwrite, reason: "it only steered the create, and 6.x lacks it"}
      - {op: copy, path: ttl, to: ttl, reason: 6.x requires `ttl`}
      - {op: drop-empty, path: comment, in: outputs, reason: 6.x has null for no comment}
      - {op: unwrap, path: data, reason: 3.x stored this object inside a list}
      - {op: clear, path: data, reason: an unused `data` is null}
      - {op: drop-empty, path: "data.*", in: outputs, reason: this kind of record does not use it}
      - {op: drop, path: data.proto, reason: "it is a part of the record's name"}
      - {op: drop, path: data.name, reason: "it is a part of the record's name"}
      - op: drop
        path: data.service
        reason: "it is a part of the record's name"
        when: [{path: type, one_of: [SRV]}]
      - op: copy
        path: priority
        to: priority
        reason: the API repeats `data.priority` here, and 6.x would unset it
        when: [{path: type, one_of: [SRV]}]
      - op: drop-empty
        path: priority
        in: outputs
        reason: this kind of record has no priority
        when:
          - path: type
            one_of: [A, AAAA, CAA, CERT, CNAME, DNSKEY, DS, HTTPS, LOC, NAPTR, NS, PTR, SMIMEA,
                     SSHFP, SVCB, TLSA, TXT]
      - op: convert
        path: data.flags
        value: number
        reason: the API has a number here, and 6.x fails where state and code differ in type
        when: [{path: type, one_of: [CAA, DNSKEY]}]
      - op: fill
        path: settings
        value: {flattenCname: false, ipv4Only: false, ipv6Only: false}
        reason: earlier releases did not record a CNAME's settings, which are off by default
        when: [{path: type, one_of: [CNAME]}]
    code:
      - Rename `value` to `content`, and remove `allowOverwrite`.
      - Set `ttl`, which is now required. 1 means automatic.
      - Write `name` in lower case, since 6.x compares it by case.
      - "SRV: set `priority` beside `data`, give the whole `name` (`_sip._tls`), and remove
        `service`, `proto` and `name` from `data`."
      - "CAA and DNSKEY: write `data.flags` as a number."
      - The output `hostname` is gone. Read `name` only where the program gives the full name.
        Elsewhere add the zone's name, unless a refresh already has.
    warnings:
      - Do not run `pulumi refresh --run-program` first, as it can store a secret record in the clear.

  - <<: *shape
    id: cloudflare/6/record-shape-before-6.15
    to: ">=6.0.0,<6.15.0"
    reason: these releases have no upgrader at all, and write schema version 0
    marker: 0
