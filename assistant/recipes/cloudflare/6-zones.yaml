format_version: 1

recipes:
  - id: cloudflare/6/zone
    types: [cloudflare:index/zone:Zone]
    <<: &six {from: "<6.0.0", to: ">=6.0.0,<7.0.0"}
    reason: 6.x names a zone and its account differently
    edits:
      - {op: move, path: zone, to: name}
      - {op: move, path: accountId, to: account.id}
      - {op: drop, path: jumpStart, reason: "it only steered the create, and 6.x lacks it"}
      - {op: drop, path: plan, in: inputs, reason: "`ZoneSubscription` now sets the plan"}
      - {op: nest, path: plan, in: outputs, value: id}
      - {op: move, path: meta.phishing_detected, to: meta.phishingDetected, in: outputs}
    code:
      - "Rename `zone` to `name`, and write `accountId` as `account: {id}`."
      - Remove `jumpStart` and `plan`. A `ZoneSubscription` manages the plan.

  - id: cloudflare/6/ruleset
    types: [cloudflare:index/ruleset:Ruleset]
    <<: *six
    reason: 6.x gives several of a rule's parameters another shape
    edits:
      - {op: sort, path: headers, value: name, under: &parameters ["rules[*].actionParameters"]}
      - {op: key-by, path: headers, value: name, under: *parameters}
      - {op: split, path: "rules.*", value: ",", under: *parameters}
      - {op: unwrap, path: autominifies, under: *parameters}
      - {op: move, path: autominifies, to: autominify, under: *parameters}
      - {op: unwrap, path: responses, under: *parameters}
      - {op: move, path: responses, to: response, under: *parameters}
      - {op: nest, path: "cookieFields[*]", value: name, under: *parameters}
      - {op: nest, path: "requestFields[*]", value: name, under: *parameters}
      - {op: nest, path: "responseFields[*]", value: name, under: *parameters}
      - op: unwrap
        path: statusCodeRanges
        under: &ttls ["rules[*].actionParameters.edgeTtl.statusCodeTtls[*]"]
      - {op: move, path: statusCodeRanges, to: statusCodeRange, under: *ttls}
      - op: translate
        path: includes
        value: &star [[["*"], {all: true}], [[], null]]
        under: &query ["rules[*].actionParameters.cacheKey.customKey.queryString"]
      - {op: translate, path: excludes, value: *star, under: *query}
      - {op: nest, path: includes, value: lists, under: *query}
      - {op: nest, path: excludes, value: lists, under: *query}
      - {op: move, path: includes, to: include, under: *query}
      - {op: move, path: excludes, to: exclude, under: *query}
      - {op: drop-empty, path: algorithms, in: outputs, under: *parameters}
      - op: fill
        path: "responseFields[*].preserveDuplicates"
        value: false
        under: *parameters
        reason: &default state has no value, and this is the default in 6.x
      - {op: fill, path: description, value: "", reason: *default}
      - {op: fill, path: "rules[*].description", value: "", reason: *default}
    code:
      - In `actionParameters`, write `headers` as a map by name, and each value of `rules` as a list.
      - Write `autominifies`, `responses` and `statusCodeRanges` as one object, in the singular.
      - Write each of `cookieFields`, `requestFields` and `responseFields` as `{name}`.
      - "Write a cache key's `queryString.includes` as `include: {lists}` or `include: {all: true}`,
        and `excludes` likewise."

  - id: cloudflare/6/page-rule
    types: [cloudflare:index/pageRule:PageRule]
    <<: *six
    reason: 6.x gives two actions another shape, and leaves out those that are not set
    edits:
      - {op: convert, path: actions.browserCacheTtl, value: number}
      - {op: key-by, path: actions.cacheTtlByStatuses, value: codes}
      - {op: move, path: actions.cacheTtlByStatuses, to: actions.cacheTtlByStatus}
      - {op: move, path: "actions.cacheTtlByStatus.*.ttl", to: "actions.cacheTtlByStatus.*"}
      - {op: translate, path: "actions.cacheTtlByStatus.*", value: [[0, no-cache], [-1, no-store]]}
      - {op: convert, path: "actions.cacheTtlByStatus.*", value: string}
      - {op: drop-empty, path: actions.disableRailgun}
    code:
      - Set `status`. Its default was `active`, and is now `disabled`.
      - Write `browserCacheTtl` as a number, and `cacheTtlByStatuses` as the map `cacheTtlByStatus`.
      - Remove `minifies`, `disableRailgun`, `serverSideExclude` and `queryString.ignore`.

  - id: cloudflare/6/list
    types: [cloudflare:index/list:List]
    <<: *six
    reason: 6.x has an item's content in the item itself, and booleans for `enabled` and `disabled`
    edits:
      - {op: move, path: value.ip, to: ip, under: &items ["items[*]"]}
      - {op: move, path: value.asn, to: asn, under: *items}
      - {op: unwrap, path: value.hostnames, under: *items}
      - {op: move, path: value.hostnames, to: hostname, under: *items}
      - {op: unwrap, path: value.redirects, under: *items}
      - {op: move, path: value.redirects, to: redirect, under: *items}
      - {op: drop-empty, path: value, under: *items}
      - op: translate
        path: includeSubdomains
        value: &switch [[enabled, true], [disabled, false], ["", null]]
        under: &redirects ["items[*].redirect"]
      - {op: translate, path: preservePathSuffix, value: *switch, under: *redirects}
      - {op: translate, path: preserveQueryString, value: *switch, under: *redirects}
      - {op: translate, path: subpathMatching, value: *switch, under: *redirects}
    code:
      - Move what each item's `value` holds up into the item, with one `hostname` or `redirect`.
      - In a redirect, write `enabled` and `disabled` as true and false.

  - id: cloudflare/6/api-token
    types: [cloudflare:index/apiToken:ApiToken]
    <<: *six
    reason: 6.x has a policy's groups as objects in a list, and its resources as JSON
    edits:
      - {op: nest, path: "permissionGroups[*]", value: id, under: &policies ["policies[*]"]}
      - {op: sort, path: permissionGroups, value: id, under: *policies}
      - {op: to-json, path: resources, under: *policies}
      - {op: sort, path: policies, value: resources}
      - {op: drop-empty, path: expiresOn, in: outputs}
      - {op: drop-empty, path: notBefore, in: outputs}
      - {op: drop, path: "policies[*].__defaults", in: inputs, reason: 6.x requires `effect`}
    code:
      - In each policy set `effect`, and write `permissionGroups` as `[{id}]`, in order of ID.
      - Write `resources` as compact JSON with sorted keys, and order the policies by that text.

  - id: cloudflare/6/load-balancer
    types: [cloudflare:index/loadBalancer:LoadBalancer]
    <<: *six
    reason: 6.x has maps of pools, and single objects where 5.x had lists of one
    edits:
      - {op: move, path: defaultPoolIds, to: defaultPools}
      - {op: move, path: fallbackPoolId, to: fallbackPool}
      - {op: key-by, path: countryPools, value: country}
      - {op: move, path: "countryPools.*.poolIds", to: "countryPools.*"}
      - {op: key-by, path: popPools, value: pop}
      - {op: move, path: "popPools.*.poolIds", to: "popPools.*"}
      - {op: key-by, path: regionPools, value: region}
      - {op: move, path: "regionPools.*.poolIds", to: "regionPools.*"}
      - {op: unwrap, path: adaptiveRoutings}
      - {op: move, path: adaptiveRoutings, to: adaptiveRouting}
      - {op: unwrap, path: locationStrategies}
      - {op: move, path: locationStrategies, to: locationStrategy}
      - {op: unwrap, path: randomSteerings}
      - {op: move, path: randomSteerings, to: randomSteering}
      - {op: unwrap, path: sessionAffinityAttributes}
      - {op: unwrap, path: "rules[*].overrides"}
      - {op: key-by, path: countryPools, value: country, under: &overrides ["rules[*].overrides"]}
      - {op: move, path: "countryPools.*.poolIds", to: "countryPools.*", under: *overrides}
      - {op: key-by, path: popPools, value: pop, under: *overrides}
      - {op: move, path: "popPools.*.poolIds", to: "popPools.*", under: *overrides}
      - {op: key-by, path: regionPools, value: region, under: *overrides}
      - {op: move, path: "regionPools.*.poolIds", to: "regionPools.*", under: *overrides}
    code:
      - Rename `defaultPoolIds` to `defaultPools`, and `fallbackPoolId` to `fallbackPool`.
      - Write `countryPools`, `popPools` and `regionPools` as maps from a code to pool IDs.
      - Write `adaptiveRouting`, `locationStrategy`, `randomSteering`, `sessionAffinityAttributes`
        and a rule's `overrides` as one object each.

  - id: cloudflare/6/load-balancer-pool
    types: [cloudflare:index/loadBalancerPool:LoadBalancerPool]
    <<: *six
    reason: 6.x has single objects where 5.x had lists of one, and only a `Host` header
    edits:
      - {op: unwrap, path: loadSheddings}
      - {op: move, path: loadSheddings, to: loadShedding}
      - {op: unwrap, path: originSteerings}
      - {op: move, path: originSteerings, to: originSteering}
      - {op: key-by, path: headers, value: header, under: &origins ["origins[*]"]}
      - {op: move, path: headers.Host.values, to: header.hosts, under: *origins}
      - {op: drop-empty, path: headers, under: *origins}
      - {op: sort, path: origins, value: name}
      - {op: fill, path: "origins[*].flattenCname", value: true, reason: *default}
    code:
      - Write `loadShedding` and `originSteering` as one object each.
      - "List `origins` in order of name, and write an origin's `headers` as `header: {hosts}`."

  - id: cloudflare/6/load-balancer-monitor
    types: [cloudflare:index/loadBalancerMonitor:LoadBalancerMonitor]
    <<: *six
    reason: 6.x has the headers as a map
    edits:
      - {op: key-by, path: headers, value: header}
      - {op: move, path: headers, to: header}
      - {op: move, path: "header.*.values", to: "header.*"}
    code: ["Write `headers` as `header`, a map from a name to its values."]
