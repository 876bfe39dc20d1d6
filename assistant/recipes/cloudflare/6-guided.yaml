format_version: 1

# Types that became several, or whose ID changed. Their entries are never rewritten.
recipes:
  - id: cloudflare/6/access-ca-certificate
    types: [cloudflare:index/accessCaCertificate:AccessCaCertificate]
    <<: &six {from: "<6.0.0", to: ">=6.0.0,<7.0.0"}
    reason: its successor has the application's ID, and not the certificate's
    steps: ["Replace it with a `ZeroTrustAccessShortLivedCertificate`, with `appId` for `applicationId`."]
    imports:
      - type: &short-lived cloudflare:index/zeroTrustAccessShortLivedCertificate:ZeroTrustAccessShortLivedCertificate
        id: "accounts/{accountId}/{applicationId}"
        when: [{path: zoneId, empty: true}]
      - type: *short-lived
        id: "zones/{zoneId}/{applicationId}"
        when: [{path: zoneId, empty: false}]

  - id: cloudflare/6/api-shield-schema
    types: [cloudflare:index/apiShieldSchema:ApiShieldSchema]
    <<: *six
    reason: 6.x deprecates it, and either replaces it or cannot find it
    steps: ["Replace it with a `SchemaValidationSchemas`."]
    imports:
      - type: cloudflare:index/schemaValidationSchemas:SchemaValidationSchemas
        id: "{zoneId}/{id}"

  - id: cloudflare/6/argo
    types: [cloudflare:index/argo:Argo]
    <<: *six
    reason: it became two types
    steps: ["Replace `smartRouting` with an `ArgoSmartRouting`, and `tieredCaching` with an `ArgoTieredCaching`."]
    imports:
      - type: cloudflare:index/argoSmartRouting:ArgoSmartRouting
        id: "{zoneId}"
        suffix: -smart-routing
        when: [{path: smartRouting, in: inputs, empty: false}]
      - type: cloudflare:index/argoTieredCaching:ArgoTieredCaching
        id: "{zoneId}"
        suffix: -tiered-caching
        when: [{path: tieredCaching, in: inputs, empty: false}]

  - id: cloudflare/6/origin-pulls
    types: [cloudflare:index/authenticatedOriginPulls:AuthenticatedOriginPulls]
    <<: *six
    reason: it became two types, with other IDs
    steps:
      - For a whole zone, replace it with an `AuthenticatedOriginPullsSettings`.
      - For one hostname, keep the type, and move the settings into `configs`.
    imports:
      - type: cloudflare:index/authenticatedOriginPullsSettings:AuthenticatedOriginPullsSettings
        id: "{zoneId}"
        when: [{path: hostname, empty: true}]
      - type: cloudflare:index/authenticatedOriginPulls:AuthenticatedOriginPulls
        id: "{zoneId}/{hostname}"
        suffix: -hostname
        when: [{path: hostname, empty: false}]

  - id: cloudflare/6/origin-pulls-hostname-certificate
    types:
      - cloudflare:index/authenticatedOriginPullsCertificate:AuthenticatedOriginPullsCertificate
    <<: *six
    when: [{path: type, one_of: [per-hostname]}]
    reason: a hostname's certificate has a type of its own
    steps: ["Replace it with an `AuthenticatedOriginPullsHostnameCertificate`."]
    imports:
      - type: cloudflare:index/authenticatedOriginPullsHostnameCertificate:AuthenticatedOriginPullsHostnameCertificate
        id: "{zoneId}/{id}"

  - id: cloudflare/6/byo-ip-prefix
    types: [cloudflare:index/byoIpPrefix:ByoIpPrefix]
    <<: *six
    reason: 6.x requires `asn` and `cidr`, which state lacks
    steps: ["Import the prefix again, and write `asn` and `cidr` in place of `prefixId` and `advertisement`."]
    imports:
      - {type: "cloudflare:index/byoIpPrefix:ByoIpPrefix", id: "{accountId}/{prefixId}", suffix: -prefix}

  - id: cloudflare/6/device-profile
    types:
      - cloudflare:index/deviceSettingsPolicy:DeviceSettingsPolicy
      - cloudflare:index/zeroTrustDeviceProfiles:ZeroTrustDeviceProfiles
    <<: *six
    reason: it became two types, with other IDs
    steps: ["Replace it with a `ZeroTrustDeviceDefaultProfile` if `default` is set, or else a `ZeroTrustDeviceCustomProfile`."]
    imports:
      - type: cloudflare:index/zeroTrustDeviceDefaultProfile:ZeroTrustDeviceDefaultProfile
        id: "{accountId}"
        when: [{path: default, empty: false}]
      - type: cloudflare:index/zeroTrustDeviceCustomProfile:ZeroTrustDeviceCustomProfile
        id: "{id}"
        when: [{path: default, empty: true}]

  - id: cloudflare/6/dlp-profile
    types:
      - cloudflare:index/dlpProfile:DlpProfile
      - cloudflare:index/zeroTrustDlpProfile:ZeroTrustDlpProfile
    <<: *six
    reason: it became two types
    steps: ["Replace it with a `ZeroTrustDlpCustomProfile` or a `ZeroTrustDlpPredefinedProfile`, by its `type`."]
    imports:
      - type: cloudflare:index/zeroTrustDlpCustomProfile:ZeroTrustDlpCustomProfile
        id: "{accountId}/{id}"
        when: [{path: type, one_of: [custom]}]
      - type: cloudflare:index/zeroTrustDlpPredefinedProfile:ZeroTrustDlpPredefinedProfile
        id: "{accountId}/{id}"
        when: [{path: type, one_of: [predefined]}]

  - id: cloudflare/6/fallback-domain
    types:
      - cloudflare:index/fallbackDomain:FallbackDomain
      - cloudflare:index/zeroTrustLocalFallbackDomain:ZeroTrustLocalFallbackDomain
    <<: *six
    reason: it became two types, with other IDs
    steps:
      - With a `policyId`, replace it with a `ZeroTrustDeviceCustomProfileLocalDomainFallback`.
      - Without one, replace it with a `ZeroTrustDeviceDefaultProfileLocalDomainFallback`.
    imports:
      - type: cloudflare:index/zeroTrustDeviceCustomProfileLocalDomainFallback:ZeroTrustDeviceCustomProfileLocalDomainFallback
        id: "{id}"
        when: [{path: policyId, empty: false}]
      - type: cloudflare:index/zeroTrustDeviceDefaultProfileLocalDomainFallback:ZeroTrustDeviceDefaultProfileLocalDomainFallback
        id: "{accountId}"
        when: [{path: policyId, empty: true}]

  - id: cloudflare/6/firewall-rule
    types: [cloudflare:index/filter:Filter, cloudflare:index/firewallRule:FirewallRule]
    <<: *six
    reason: 6.x deprecates both, and cannot express a rule's priority, pause or description
    steps:
      - Import the zone's `Ruleset` of the phase `http_request_firewall_custom`, whose ID the API
        lists, and write the rule and its filter as one of its `rules`.

  - id: cloudflare/6/gateway-policy
    types:
      - cloudflare:index/teamsRule:TeamsRule
      - cloudflare:index/zeroTrustGatewayPolicy:ZeroTrustGatewayPolicy
    <<: *six
    reason: 5.x stored a `precedence` that is not the API's, so an update by 6.x would reorder the rules
    even_if_quiet: true
    steps: ["Import it as a `ZeroTrustGatewayPolicy`, and keep the `precedence` that the import finds."]
    imports:
      - type: cloudflare:index/zeroTrustGatewayPolicy:ZeroTrustGatewayPolicy
        id: "{accountId}/{id}"
        suffix: -policy

  - id: cloudflare/6/gateway-settings
    types:
      - cloudflare:index/teamsAccount:TeamsAccount
      - cloudflare:index/zeroTrustGatewaySettings:ZeroTrustGatewaySettings
    <<: *six
    reason: it became several types
    steps:
      - Write the settings under `settings` of a `ZeroTrustGatewaySettings`.
      - Declare `logging` as a `ZeroTrustGatewayLogging`, and `proxy` as a `ZeroTrustDeviceSettings`.
    imports:
      - type: cloudflare:index/zeroTrustGatewaySettings:ZeroTrustGatewaySettings
        id: "{accountId}"
        suffix: -settings

  - id: cloudflare/6/hostname-ciphers
    types: [cloudflare:index/hostnameTlsSettingCiphers:HostnameTlsSettingCiphers]
    <<: *six
    reason: it became one setting of another type, whose import ID has no room for a hostname
    steps: ["Declare a `HostnameTlsSetting` with `settingId: ciphers` and the same list. Its create sets them again."]

  - id: cloudflare/6/hyperdrive-config
    types: [cloudflare:index/hyperdriveConfig:HyperdriveConfig]
    <<: *six
    reason: 5.x gave it the account's ID, under which a refresh by 6.x finds nothing and drops it
    even_if_quiet: true
    steps: ["Import it again, under the ID that state has as `resourceId`."]
    imports: [{type: "cloudflare:index/hyperdriveConfig:HyperdriveConfig", id: "{accountId}/{resourceId}", suffix: -config}]

  - id: cloudflare/6/magic-firewall-ruleset
    types: [cloudflare:index/magicFirewallRuleset:MagicFirewallRuleset]
    <<: *six
    reason: it is now a `Ruleset`, whose rules have another form
    steps: ["Replace it with a `Ruleset` of the phase `magic_transit`."]
    imports: [{type: "cloudflare:index/ruleset:Ruleset", id: "accounts/{accountId}/{id}"}]

  - id: cloudflare/6/split-tunnel
    types:
      - cloudflare:index/splitTunnel:SplitTunnel
      - cloudflare:index/zeroTrustSplitTunnel:ZeroTrustSplitTunnel
    <<: *six
    reason: it became a part of the device profile
    steps: ["Write `tunnels` as `includes` or `excludes` of the device profile, and remove this resource from the code."]

  - id: cloudflare/6/generic-tiered-cache
    types: [cloudflare:index/tieredCache:TieredCache]
    <<: *six
    when: [{path: cacheType, one_of: [generic]}]
    reason: generic tiered caching has a type of its own
    steps: ["Replace it with an `ArgoTieredCaching` whose `value` is `on`."]
    imports: [{type: "cloudflare:index/argoTieredCaching:ArgoTieredCaching", id: "{zoneId}"}]

  - id: cloudflare/6/tunnel-route
    types:
      - cloudflare:index/tunnelRoute:TunnelRoute
      - cloudflare:index/zeroTrustTunnelRoute:ZeroTrustTunnelRoute
    <<: *six
    reason: its successor has the route's own ID, which state lacks, so a refresh by 6.x would not find it
    even_if_quiet: true
    steps:
      - Find the route's ID with `cloudflared tunnel route ip show`.
      - Import a `ZeroTrustTunnelCloudflaredRoute` as `<account ID>/<route ID>`.

  - id: cloudflare/6/worker-cron-trigger
    types: [cloudflare:index/workerCronTrigger:WorkerCronTrigger]
    <<: *six
    reason: its successor has the script's name for an ID, and not a checksum
    steps: ["Replace it with a `WorkersCronTrigger`, with `schedules` as `[{cron}]`."]
    imports:
      - type: cloudflare:index/workersCronTrigger:WorkersCronTrigger
        id: "{accountId}/{scriptName}"

  - id: cloudflare/6/worker-secret
    types:
      - cloudflare:index/workerSecret:WorkerSecret
      - cloudflare:index/workersSecret:WorkersSecret
    <<: *six
    reason: it became a binding of the script
    steps: ["Add it to the `bindings` of its `WorkersScript` as a `secret_text`, and remove this resource from the code."]

  - id: cloudflare/6/platforms-namespace
    types: [cloudflare:index/workersForPlatformsNamespace:WorkersForPlatformsNamespace]
    <<: *six
    reason: its successor has the namespace's name for an ID, so a refresh by 6.x would not find it
    even_if_quiet: true
    steps: ["Replace it with a `WorkersForPlatformsDispatchNamespace`."]
    imports:
      - type: cloudflare:index/workersForPlatformsDispatchNamespace:WorkersForPlatformsDispatchNamespace
        id: "{accountId}/{name}"
