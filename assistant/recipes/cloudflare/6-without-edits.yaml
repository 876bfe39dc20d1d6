format_version: 1

recipes:
  - id: cloudflare/6/unchanged
    types:
      - cloudflare:index/accessRule:AccessRule
      - cloudflare:index/apiShield:ApiShield
      - cloudflare:index/apiShieldOperationSchemaValidationSettings:ApiShieldOperationSchemaValidationSettings
      - cloudflare:index/cloudConnectorRules:CloudConnectorRules
      - cloudflare:index/customHostnameFallbackOrigin:CustomHostnameFallbackOrigin
      - cloudflare:index/emailRoutingAddress:EmailRoutingAddress
      - cloudflare:index/emailRoutingCatchAll:EmailRoutingCatchAll
      - cloudflare:index/leakedCredentialCheck:LeakedCredentialCheck
      - cloudflare:index/leakedCredentialCheckRule:LeakedCredentialCheckRule
      - cloudflare:index/listItem:ListItem
      - cloudflare:index/logpushOwnershipChallenge:LogpushOwnershipChallenge
      - cloudflare:index/mtlsCertificate:MtlsCertificate
      - cloudflare:index/r2Bucket:R2Bucket
      - cloudflare:index/regionalTieredCache:RegionalTieredCache
      - cloudflare:index/urlNormalizationSettings:UrlNormalizationSettings
      - cloudflare:index/userAgentBlockingRule:UserAgentBlockingRule
      - cloudflare:index/waitingRoomSettings:WaitingRoomSettings
      - cloudflare:index/webAnalyticsRule:WebAnalyticsRule
      - cloudflare:index/workersKvNamespace:WorkersKvNamespace
      - cloudflare:index/zeroTrustAccessMtlsCertificate:ZeroTrustAccessMtlsCertificate
      - cloudflare:index/zeroTrustAccessMtlsHostnameSettings:ZeroTrustAccessMtlsHostnameSettings
      - cloudflare:index/zeroTrustAccessTag:ZeroTrustAccessTag
      - cloudflare:index/zeroTrustDnsLocation:ZeroTrustDnsLocation
      - cloudflare:index/zeroTrustGatewayProxyEndpoint:ZeroTrustGatewayProxyEndpoint
      - cloudflare:index/zoneDnssec:ZoneDnssec
    <<: &six {from: "<6.0.0", to: ">=6.0.0,<7.0.0"}
    reason: 6.x takes this state as it is
    needs_nothing: true

  - id: cloudflare/6/email-routing-settings
    types: [cloudflare:index/emailRoutingSettings:EmailRoutingSettings]
    <<: *six
    reason: 6.x takes this state as it is
    needs_nothing: true
    code: ["Remove `enabled` and `skipWizard`. The resource now means that routing is on."]

  - id: cloudflare/6/zone-hold
    types: [cloudflare:index/zoneHold:ZoneHold]
    <<: *six
    reason: 6.x takes this state as it is
    needs_nothing: true
    code: ["Remove `hold`. The resource now means that the hold is on."]

  - id: cloudflare/6/by-schema
    types:
      - cloudflare:index/apiShieldSchemaValidationSettings:ApiShieldSchemaValidationSettings
      - cloudflare:index/botManagement:BotManagement
      - cloudflare:index/emailRoutingRule:EmailRoutingRule
      - cloudflare:index/keylessCertificate:KeylessCertificate
      - cloudflare:index/notificationPolicyWebhooks:NotificationPolicyWebhooks
      - cloudflare:index/observatoryScheduledTest:ObservatoryScheduledTest
      - cloudflare:index/snippetRules:SnippetRules
      - cloudflare:index/spectrumApplication:SpectrumApplication
      - cloudflare:index/totalTls:TotalTls
      - cloudflare:index/waitingRoomEvent:WaitingRoomEvent
      - cloudflare:index/web3Hostname:Web3Hostname
      - cloudflare:index/zeroTrustDevicePostureIntegration:ZeroTrustDevicePostureIntegration
      - cloudflare:index/zeroTrustDevicePostureRule:ZeroTrustDevicePostureRule
      - cloudflare:index/zoneLockdown:ZoneLockdown
    <<: *six
    reason: the schema and the plugin's answers tell all that the repair needs
