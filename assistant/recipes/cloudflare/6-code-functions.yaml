format_version: 1

code_recipes:
  - id: cloudflare/6/code/get-zone
    functions: [cloudflare:index/getZone:getZone]
    <<: &six {from: "<6.0.0", to: ">=6.0.0,<7.0.0"}
    reason: "Write `name` and `accountId` as `filter: {name, account: {id}}`"
    edits:
      - {op: move, path: name, to: filter.name}
      - {op: move, path: accountId, to: filter.account.id}
    expects:
      - path: zoneId
        matches: ""
        when: [{path: zoneId, empty: false}, {path: accountId, empty: false}]
        blocks: true
        advice: Remove `accountId`. 6.x takes either `zoneId` or a `filter`.
    inputs: [{path: filter.match, default: all, languages: [python]}]
    outputs:
      - {path: accountId, to: account.id}
      - {path: plan, advice: It is now an object. The old value was its `name`.}

  - id: cloudflare/6/code/get-zone-id
    functions: [cloudflare:index/getZone:getZone]
    from: "<6.0.0"
    to: ">=6.0.0,<6.12.0"
    reason: These releases leave `id` empty
    outputs: [{path: id, to: zoneId}]

  - id: cloudflare/6/code/get-zones
    functions: [cloudflare:index/getZones:getZones]
    <<: *six
    reason: 6.x has no `filter`
    gone:
      filter: Write `name`, `status` and `account` at the top level. `match` and `lookupType` no
        longer select by a pattern, so check which zones it finds.
    outputs: [{path: zones, to: results}]

  - id: cloudflare/6/code/get-accounts
    functions: [cloudflare:index/getAccounts:getAccounts]
    <<: *six
    reason: &results 6.x calls the list `results`
    outputs: [{path: accounts, to: results}]

  - id: cloudflare/6/code/get-account-roles
    functions: [cloudflare:index/getAccountRoles:getAccountRoles]
    <<: *six
    reason: *results
    outputs: [{path: roles, to: results}]

  - id: cloudflare/6/code/get-lists
    functions: [cloudflare:index/getLists:getLists]
    <<: *six
    reason: *results
    outputs: [{path: lists, to: results}]

  - id: cloudflare/6/code/get-ip-ranges
    functions: [cloudflare:index/getIpRanges:getIpRanges]
    <<: *six
    reason: 6.x has shorter names for the lists
    outputs:
      - {path: ipv4CidrBlocks, to: ipv4Cidrs}
      - {path: ipv6CidrBlocks, to: ipv6Cidrs}
      - {path: cidrBlocks, advice: Join `ipv4Cidrs` and `ipv6Cidrs`.}
      - {path: chinaIpv4CidrBlocks, advice: &china "Ask for `networks: jdcloud`, and read `jdcloudCidrs`."}
      - {path: chinaIpv6CidrBlocks, advice: *china}

  - id: cloudflare/6/code/get-by-name
    functions:
      - cloudflare:index/getList:getList
      - cloudflare:index/getZeroTrustAccessApplication:getZeroTrustAccessApplication
      - cloudflare:index/getZeroTrustAccessIdentityProvider:getZeroTrustAccessIdentityProvider
      - cloudflare:index/getZeroTrustTunnelCloudflared:getZeroTrustTunnelCloudflared
    <<: *six
    reason: 6.x finds these by ID, or by a `filter`
    gone:
      name: &by-id Give the object's ID, or a `filter` where the function has one.
      domain: *by-id

  - id: cloudflare/6/code/get-filtered-lists
    functions:
      - cloudflare:index/getLoadBalancerPools:getLoadBalancerPools
      - cloudflare:index/getRulesets:getRulesets
    <<: *six
    reason: 6.x has no `filter`
    gone:
      filter: Remove it, and filter `results` in the program.
      includeRules: Remove it. `getRuleset` gives one ruleset's rules.
    outputs: [{path: pools, advice: "Read `results`, whose items have the shape of 6.x."}]

  - id: cloudflare/6/code/get-origin-ca-certificate
    functions: [cloudflare:index/getOriginCaCertificate:getOriginCaCertificate]
    <<: *six
    reason: Rename `id` to `certificateId`
    edits: [{op: move, path: id, to: certificateId}]
    outputs: [{path: revokedAt, advice: &none 6.x has nothing in its place.}]

  - id: cloudflare/6/code/get-user
    functions: [cloudflare:index/getUser:getUser]
    <<: *six
    reason: 6.x has other outputs
    outputs: [{path: email, advice: *none}, {path: username, advice: *none}]

  - id: cloudflare/6/code/get-dcv-delegation
    functions: [cloudflare:index/getDcvDelegation:getDcvDelegation]
    <<: *six
    reason: 6.x has other outputs
    outputs: [{path: hostname, advice: "Read `uuid`, and add `.dcv.cloudflare.com`."}]

  - id: cloudflare/6/code/get-zone-cache-reserve
    functions: [cloudflare:index/getZoneCacheReserve:getZoneCacheReserve]
    <<: *six
    reason: 6.x has other outputs
    outputs: [{path: enabled, advice: "Read `value`, which is `on` or `off`."}]

  - id: cloudflare/6/code/get-permission-groups
    functions: [cloudflare:index/getApiTokenPermissionGroups:getApiTokenPermissionGroups]
    <<: &gone {to: ">=6.0.0,<7.0.0", reason: 6.x has no such function}
    steps:
      - Call `getApiTokenPermissionGroupsList`, and find each group by `name` in its `results`.

  - id: cloudflare/6/code/get-record
    functions: [cloudflare:index/getRecord:getRecord]
    <<: *gone
    steps: ["Call `getDnsRecord`, with the name and the type in its `filter`."]

  - id: cloudflare/6/code/get-zero-trust
    functions:
      - cloudflare:index/getAccessApplication:getAccessApplication
      - cloudflare:index/getAccessIdentityProvider:getAccessIdentityProvider
      - cloudflare:index/getDevicePostureRules:getDevicePostureRules
      - cloudflare:index/getDevices:getDevices
      - cloudflare:index/getDlpDatasets:getDlpDatasets
      - cloudflare:index/getGatewayAppTypes:getGatewayAppTypes
      - cloudflare:index/getGatewayCategories:getGatewayCategories
      - cloudflare:index/getInfrastructureAccessTargets:getInfrastructureAccessTargets
      - cloudflare:index/getTunnel:getTunnel
      - cloudflare:index/getTunnelVirtualNetwork:getTunnelVirtualNetwork
      - cloudflare:index/getZeroTrustInfrastructureAccessTargets:getZeroTrustInfrastructureAccessTargets
      - cloudflare:index/getZeroTrustTunnelVirtualNetwork:getZeroTrustTunnelVirtualNetwork
    <<: *gone
    steps: ["Call the `getZeroTrust…` function for this kind of object, if 6.x has one."]

  - id: cloudflare/6/code/get-origin-ca-root-certificate
    functions: [cloudflare:index/getOriginCaRootCertificate:getOriginCaRootCertificate]
    <<: *gone
    steps: ["Keep the root certificate, which Cloudflare publishes, in a file of the project."]
