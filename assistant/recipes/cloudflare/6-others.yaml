format_version: 1

recipes:
  - id: cloudflare/6/account
    types: [cloudflare:index/account:Account]
    <<: &six {from: "<6.0.0", to: ">=6.0.0,<7.0.0"}
    reason: 6.x has this among the `settings`
    edits: [{op: move, path: enforceTwofactor, to: settings.enforceTwofactor}]
    code: ["Move `enforceTwofactor` into `settings`."]

  - id: cloudflare/6/account-member
    types: [cloudflare:index/accountMember:AccountMember]
    <<: *six
    reason: &names 6.x has the API's name for it
    edits:
      - {op: move, path: emailAddress, to: email}
      - {op: move, path: roleIds, to: roles}
    code: ["Rename `emailAddress` to `email`, and `roleIds` to `roles`."]

  - id: cloudflare/6/address-map
    types: [cloudflare:index/addressMap:AddressMap]
    <<: *six
    reason: 6.x has each address as a string
    edits: [{op: move, path: "ips[*].ip", to: "ips[*]"}]
    code: ["Write `ips` as a list of strings."]

  - id: cloudflare/6/api-shield-operation
    types: [cloudflare:index/apiShieldOperation:ApiShieldOperation]
    <<: *six
    reason: &address 6.x finds the object by an output that 5.x did not store
    even_if_quiet: true
    edits: [{op: copy, path: operationId, to: id, in: outputs}]

  - id: cloudflare/6/origin-pulls-certificate
    types:
      - cloudflare:index/authenticatedOriginPullsCertificate:AuthenticatedOriginPullsCertificate
    <<: *six
    when: [{path: type, one_of: [per-zone]}]
    reason: this type now holds only a zone's certificate
    edits: [{op: drop, path: type, reason: this type now holds only a zone's certificate}]
    code: ["Remove `type`."]

  - id: cloudflare/6/certificate-pack
    types: [cloudflare:index/certificatePack:CertificatePack]
    <<: *six
    reason: 6.x does not wait for validation
    edits:
      - {op: drop, path: waitForActiveStatus, reason: &own "only the provider used it, and 6.x lacks it"}
    code: ["Remove `waitForActiveStatus`."]

  - id: cloudflare/6/content-scanning
    types: [cloudflare:index/contentScanning:ContentScanning]
    <<: *six
    reason: *names
    edits:
      - {op: translate, path: enabled, value: [[true, enabled], [false, disabled]]}
      - {op: move, path: enabled, to: value}
    code: ["Write `enabled` as `value`, either `enabled` or `disabled`."]

  - id: cloudflare/6/content-scanning-expression
    types: [cloudflare:index/contentScanningExpression:ContentScanningExpression]
    <<: *six
    reason: 6.x has a list of expressions
    edits:
      - {op: move, path: payload, to: bodies.payload}
      - {op: wrap, path: bodies}
    code: ["Write `payload` as `bodies: [{payload}]`."]

  - id: cloudflare/6/custom-hostname
    types: [cloudflare:index/customHostname:CustomHostname]
    <<: *six
    reason: 6.x has single objects where 5.x had lists of one
    edits:
      - {op: drop, path: waitForSslPendingValidation, reason: *own}
      - {op: unwrap, path: ssls}
      - {op: move, path: ssls, to: ssl}
      - {op: unwrap, path: ssl.settings}
    code:
      - Write `ssl` and its `settings` as one object each, and remove `waitForSslPendingValidation`.
      - Set `ssl.type`. Its default was `dv`, and 6.x has none.

  - id: cloudflare/6/custom-pages
    types: [cloudflare:index/customPages:CustomPages]
    <<: *six
    reason: *names
    edits: [{op: move, path: type, to: identifier}]
    code: ["Rename `type` to `identifier`, and set `state`."]

  - id: cloudflare/6/custom-ssl
    types: [cloudflare:index/customSsl:CustomSsl]
    <<: *six
    reason: 6.x has the options at the top level
    edits:
      - {op: move, path: customSslOptions.bundleMethod, to: bundleMethod}
      - {op: move, path: customSslOptions.certificate, to: certificate}
      - {op: move, path: customSslOptions.privateKey, to: privateKey}
      - {op: move, path: customSslOptions.type, to: type}
      - {op: nest, path: customSslOptions.geoRestrictions, value: label}
      - {op: move, path: customSslOptions.geoRestrictions, to: geoRestrictions}
      - {op: drop-empty, path: customSslOptions}
    code: ["Move what `customSslOptions` holds to the top level, with `geoRestrictions: {label}`."]

  - id: cloudflare/6/healthcheck
    types: [cloudflare:index/healthcheck:Healthcheck]
    <<: *six
    when: [{path: type, one_of: [HTTP, HTTPS]}]
    reason: 6.x has an HTTP check's settings in `httpConfig`
    edits:
      - {op: move, path: allowInsecure, to: httpConfig.allowInsecure}
      - {op: move, path: expectedBody, to: httpConfig.expectedBody}
      - {op: move, path: expectedCodes, to: httpConfig.expectedCodes}
      - {op: move, path: followRedirects, to: httpConfig.followRedirects}
      - {op: move, path: method, to: httpConfig.method}
      - {op: move, path: path, to: httpConfig.path}
      - {op: move, path: port, to: httpConfig.port}
      - {op: key-by, path: headers, value: header}
      - {op: move, path: headers, to: httpConfig.header}
      - {op: move, path: "httpConfig.header.*.values", to: "httpConfig.header.*"}
    code: ["Move the HTTP settings into `httpConfig`, with `headers` as the map `header`."]

  - id: cloudflare/6/healthcheck-tcp
    types: [cloudflare:index/healthcheck:Healthcheck]
    <<: *six
    when: [{path: type, one_of: [TCP]}]
    reason: 6.x has a TCP check's settings in `tcpConfig`
    edits:
      - {op: move, path: method, to: tcpConfig.method}
      - {op: move, path: port, to: tcpConfig.port}
    code: ["Move `method` and `port` into `tcpConfig`."]

  - id: cloudflare/6/hostname-tls-setting
    types: [cloudflare:index/hostnameTlsSetting:HostnameTlsSetting]
    <<: *six
    reason: *names
    edits: [{op: move, path: setting, to: settingId}]
    code: ["Rename `setting` to `settingId`."]

  - id: cloudflare/6/logpull-retention
    types: [cloudflare:index/logpullRetention:LogpullRetention]
    <<: *six
    reason: *names
    edits: [{op: move, path: enabled, to: flag}]
    code: ["Rename `enabled` to `flag`."]

  - id: cloudflare/6/logpush-job
    types: [cloudflare:index/logpushJob:LogpushJob]
    <<: *six
    reason: *names
    edits: [{op: move, path: outputOptions.cve20214428, to: outputOptions.cve202144228}]
    code: ["In `outputOptions`, rename `cve20214428` to `cve202144228`."]

  - id: cloudflare/6/magic-tunnel
    types:
      - cloudflare:index/greTunnel:GreTunnel
      - cloudflare:index/ipsecTunnel:IpsecTunnel
      - cloudflare:index/magicWanGreTunnel:MagicWanGreTunnel
      - cloudflare:index/magicWanIpsecTunnel:MagicWanIpsecTunnel
    <<: *six
    reason: 6.x has the health check's settings in one object
    edits:
      - {op: move, path: healthCheckDirection, to: healthCheck.direction}
      - {op: move, path: healthCheckEnabled, to: healthCheck.enabled}
      - {op: move, path: healthCheckRate, to: healthCheck.rate}
      - {op: move, path: healthCheckTarget, to: healthCheck.target.saved}
      - {op: move, path: healthCheckType, to: healthCheck.type}
      - op: fill
        path: automaticReturnRouting
        value: false
        reason: &default state has no value, and this is the default in 6.x
      - {op: fill, path: healthCheck.direction, value: unidirectional, reason: *default}
      - {op: fill, path: healthCheck.rate, value: mid, reason: *default}
    code: ["Move the `healthCheck…` settings into `healthCheck`, with `target: {saved}`."]

  - id: cloudflare/6/static-route
    types:
      - cloudflare:index/magicWanStaticRoute:MagicWanStaticRoute
      - cloudflare:index/staticRoute:StaticRoute
    <<: *six
    reason: 6.x has these in `scope`
    edits:
      - {op: move, path: coloNames, to: scope.coloNames}
      - {op: move, path: coloRegions, to: scope.coloRegions}
    code: ["Move `coloNames` and `coloRegions` into `scope`."]

  - id: cloudflare/6/notification-policy
    types: [cloudflare:index/notificationPolicy:NotificationPolicy]
    <<: *six
    reason: 6.x has all destinations in `mechanisms`
    edits:
      - op: drop
        path: name
        under: ["emailIntegrations[*]", "pagerdutyIntegrations[*]", "webhooksIntegrations[*]"]
        reason: it is a label, and 6.x names a destination by ID alone
      - {op: append, path: emailIntegrations, to: mechanisms.emails}
      - {op: append, path: pagerdutyIntegrations, to: mechanisms.pagerduties}
      - {op: append, path: webhooksIntegrations, to: mechanisms.webhooks}
    code: ["Move the `…Integrations` into `mechanisms`, as `emails`, `pagerduties` and `webhooks`."]

  - id: cloudflare/6/origin-ca-certificate
    types: [cloudflare:index/originCaCertificate:OriginCaCertificate]
    <<: *six
    reason: 6.x does not renew a certificate by itself
    edits: [{op: drop, path: minDaysForRenewal, reason: *own}]
    code: ["Remove `minDaysForRenewal`."]

  - id: cloudflare/6/rate-limit
    types: [cloudflare:index/rateLimit:RateLimit]
    <<: *six
    reason: *names
    edits: [{op: move, path: match.request.urlPattern, to: match.request.url}]
    code: ["In `match.request`, rename `urlPattern` to `url`."]

  - id: cloudflare/6/regional-hostname
    types: [cloudflare:index/regionalHostname:RegionalHostname]
    <<: *six
    reason: *default
    edits: [{op: fill, path: routing, value: dns}]

  - id: cloudflare/6/tiered-cache
    types: [cloudflare:index/tieredCache:TieredCache]
    <<: *six
    when: [{path: cacheType, one_of: [smart, "off"]}]
    reason: this type now only switches smart tiered caching
    edits:
      - {op: translate, path: cacheType, value: [[smart, "on"]]}
      - {op: move, path: cacheType, to: value}
    code: ["Write `cacheType` as `value`, with `on` for `smart`."]

  - id: cloudflare/6/turnstile-widget
    types: [cloudflare:index/turnstileWidget:TurnstileWidget]
    <<: *six
    reason: *address
    even_if_quiet: true
    edits: [{op: copy, path: sitekey, to: id, in: outputs}]

  - id: cloudflare/6/waiting-room
    types: [cloudflare:index/waitingRoom:WaitingRoom]
    <<: *six
    reason: *default
    edits:
      - {op: fill, path: turnstileAction, value: log}
      - {op: fill, path: turnstileMode, value: invisible}

  - id: cloudflare/6/waiting-room-rules
    types: [cloudflare:index/waitingRoomRules:WaitingRoomRules]
    <<: *six
    reason: 6.x has a boolean for a rule's status
    edits:
      - {op: translate, path: "rules[*].status", value: [[enabled, true], [disabled, false], ["", null]]}
      - {op: move, path: "rules[*].status", to: "rules[*].enabled"}
    code: ["Write each rule's `status` as `enabled`, true or false."]

  - id: cloudflare/6/web-analytics-site
    types: [cloudflare:index/webAnalyticsSite:WebAnalyticsSite]
    <<: *six
    reason: *address
    even_if_quiet: true
    edits: [{op: copy, path: siteTag, to: id, in: outputs}]

  - id: cloudflare/6/zone-cache-reserve
    types: [cloudflare:index/zoneCacheReserve:ZoneCacheReserve]
    <<: *six
    reason: *names
    edits:
      - {op: translate, path: enabled, value: [[true, "on"], [false, "off"]]}
      - {op: move, path: enabled, to: value}
    code: ["Write `enabled` as `value`, either `on` or `off`."]

  - id: cloudflare/6/zone-cache-variants
    types: [cloudflare:index/zoneCacheVariants:ZoneCacheVariants]
    <<: *six
    reason: 6.x has the lists in `value`
    edits:
      - {op: move, path: avifs, to: value.avifs}
      - {op: move, path: bmps, to: value.bmps}
      - {op: move, path: gifs, to: value.gifs}
      - {op: move, path: jp2s, to: value.jp2s}
      - {op: move, path: jpegs, to: value.jpegs}
      - {op: move, path: jpg2s, to: value.jpg2s}
      - {op: move, path: jpgs, to: value.jpgs}
      - {op: move, path: pngs, to: value.pngs}
      - {op: move, path: tiffs, to: value.tiffs}
      - {op: move, path: tifs, to: value.tifs}
      - {op: move, path: webps, to: value.webps}
    code: ["Move the lists into `value`."]
