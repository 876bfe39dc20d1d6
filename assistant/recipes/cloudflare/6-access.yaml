format_version: 1

recipes:
  - id: cloudflare/6/access-application
    types:
      - cloudflare:index/accessApplication:AccessApplication
      - cloudflare:index/zeroTrustAccessApplication:ZeroTrustAccessApplication
    <<: &six {from: "<6.0.0", to: ">=6.0.0,<7.0.0"}
    reason: 6.x has policies as objects, and single objects where 5.x had lists of one
    edits:
      - {op: unwrap, path: corsHeaders}
      - {op: nest, path: "policies[*]", value: id}
      - {op: unwrap, path: saasApp.refreshTokenOptions}
      - {op: key-by, path: targetAttributes, value: name, under: &criteria ["targetCriterias[*]"]}
      - {op: move, path: "targetAttributes.*.values", to: "targetAttributes.*", under: *criteria}
      - {op: drop, path: domainType, reason: each of `destinations` now has its own `type`}
      - op: drop
        path: sessionDuration
        in: inputs
        reason: the API ignores it for a bookmark, and 6.x rejects it
        when: [{path: type, one_of: [bookmark]}]
    code:
      - Write `corsHeaders` as one object, and `policies` as `[{id}]`.
      - Remove `domainType`, and a bookmark's `sessionDuration`.

  - id: cloudflare/6/access-rules
    types:
      - cloudflare:index/accessGroup:AccessGroup
      - cloudflare:index/accessPolicy:AccessPolicy
      - cloudflare:index/zeroTrustAccessGroup:ZeroTrustAccessGroup
      - cloudflare:index/zeroTrustAccessPolicy:ZeroTrustAccessPolicy
    <<: *six
    reason: 6.x has one rule for each address, group or other selector
    edits:
      - {op: unroll, path: azures, value: ids, under: &rules ["includes[*]", "excludes[*]", "requires[*]"]}
      - {op: unroll, path: githubs, value: teams, under: *rules}
      - {op: unroll, path: gsuites, value: emails, under: *rules}
      - {op: unroll, path: oktas, value: names, under: *rules}
      - op: spread
        path: includes
        value: &selectors
          [anyValidServiceToken, authContexts, authMethod, azures, certificate, commonName,
           commonNames, devicePostures, emailDomains, emailLists, emails, everyone,
           externalEvaluation, externalEvaluations, geos, githubs, groups, gsuites, ipLists, ips,
           loginMethods, oktas, samls, serviceTokens]
      - {op: spread, path: excludes, value: *selectors}
      - {op: spread, path: requires, value: *selectors}
      - {op: translate, path: anyValidServiceToken, value: &present [[true, {}]], under: *rules}
      - {op: translate, path: certificate, value: *present, under: *rules}
      - {op: translate, path: everyone, value: *present, under: *rules}
      - {op: nest, path: authMethod, value: authMethod, under: *rules}
      - {op: nest, path: commonName, value: commonName, under: *rules}
      - {op: move, path: commonNames, to: commonName.commonName, under: *rules}
      - {op: move, path: devicePostures, to: devicePosture.integrationUid, under: *rules}
      - {op: move, path: emailDomains, to: emailDomain.domain, under: *rules}
      - {op: move, path: emailLists, to: emailList.id, under: *rules}
      - {op: move, path: emails, to: email.email, under: *rules}
      - {op: move, path: geos, to: geo.countryCode, under: *rules}
      - {op: move, path: groups, to: group.id, under: *rules}
      - {op: move, path: ipLists, to: ipList.id, under: *rules}
      - {op: move, path: ips, to: ip.ip, under: *rules}
      - {op: move, path: loginMethods, to: loginMethod.id, under: *rules}
      - {op: move, path: serviceTokens, to: serviceToken.tokenId, under: *rules}
      - {op: move, path: authContexts, to: authContext, under: *rules}
      - {op: move, path: externalEvaluations, to: externalEvaluation, under: *rules}
      - {op: move, path: samls, to: saml, under: *rules}
      - {op: move, path: azures, to: azureAd, under: *rules}
      - {op: move, path: azureAd.ids, to: azureAd.id, under: *rules}
      - {op: move, path: githubs, to: githubOrganization, under: *rules}
      - {op: drop-empty, path: githubOrganization.teams, under: *rules}
      - {op: move, path: githubOrganization.teams, to: githubOrganization.team, under: *rules}
      - {op: move, path: gsuites, to: gsuite, under: *rules}
      - {op: move, path: gsuite.emails, to: gsuite.email, under: *rules}
      - {op: move, path: oktas, to: okta, under: *rules}
      - {op: move, path: okta.names, to: okta.name, under: *rules}
    code:
      - "In `includes`, `excludes` and `requires`, write one rule for each value, such as
        `{email: {email}}`, `{serviceToken: {tokenId}}` or `{everyone: {}}`. In a group, order
        them by their 5.x names."

  - id: cloudflare/6/access-policy
    types:
      - cloudflare:index/accessPolicy:AccessPolicy
      - cloudflare:index/zeroTrustAccessPolicy:ZeroTrustAccessPolicy
    <<: *six
    reason: &default state has no value, and this is the default in 6.x
    edits:
      - {op: drop-empty, path: sessionDuration, in: outputs}
      - {op: fill, path: sessionDuration, value: 24h}
    warnings:
      - A policy without `sessionDuration` gets 24h at its next update, where it had its application's.

  - id: cloudflare/6/access-policy-of-one-application
    types:
      - cloudflare:index/accessPolicy:AccessPolicy
      - cloudflare:index/zeroTrustAccessPolicy:ZeroTrustAccessPolicy
    <<: *six
    when: [{path: applicationId, empty: false}]
    reason: 6.x manages only reusable policies, and this one belongs to an application
    steps:
      - Write the policy inside its application's `policies`, and remove this resource from the code.

  - id: cloudflare/6/access-service-token
    types:
      - cloudflare:index/accessServiceToken:AccessServiceToken
      - cloudflare:index/zeroTrustAccessServiceToken:ZeroTrustAccessServiceToken
    <<: *six
    reason: 6.x does not renew a token by itself
    edits:
      - {op: drop, path: minDaysForRenewal, reason: "only the provider used it, and 6.x lacks it"}
    code: ["Remove `minDaysForRenewal`. Raise `clientSecretVersion` to rotate the secret."]

  - id: cloudflare/6/access-identity-provider
    types:
      - cloudflare:index/accessIdentityProvider:AccessIdentityProvider
      - cloudflare:index/zeroTrustAccessIdentityProvider:ZeroTrustAccessIdentityProvider
    <<: *six
    reason: 6.x has single objects where 5.x had lists of one
    edits:
      - {op: unwrap, path: configs}
      - {op: move, path: configs, to: config}
      - {op: unwrap, path: scimConfigs}
      - {op: move, path: scimConfigs, to: scimConfig}
      - {op: drop-empty, path: config.idpPublicCert}
      - {op: wrap, path: config.idpPublicCert}
      - {op: move, path: config.idpPublicCert, to: config.idpPublicCerts}
      - {op: fill, path: config, in: inputs, value: {}, reason: "6.x requires it, even if empty"}
    code: ["Write `config` and `scimConfig` as one object each, and `idpPublicCerts` as a list."]

  - id: cloudflare/6/access-short-lived-certificate
    types:
      - cloudflare:index/zeroTrustAccessShortLivedCertificate:ZeroTrustAccessShortLivedCertificate
    <<: *six
    reason: "`applicationId` is now `appId`"
    edits: [{op: move, path: applicationId, to: appId}]
    code: ["Rename `applicationId` to `appId`."]

  - id: cloudflare/6/access-custom-page
    types:
      - cloudflare:index/accessCustomPage:AccessCustomPage
      - cloudflare:index/zeroTrustAccessCustomPage:ZeroTrustAccessCustomPage
    <<: *six
    reason: &address 6.x finds the object by an output that 5.x did not store
    even_if_quiet: true
    edits: [{op: copy, path: uid, to: id, in: outputs}]

  - id: cloudflare/6/tunnel
    types:
      - cloudflare:index/tunnel:Tunnel
      - cloudflare:index/zeroTrustTunnelCloudflared:ZeroTrustTunnelCloudflared
    <<: *six
    reason: "`secret` is now `tunnelSecret`"
    edits:
      - {op: move, path: secret, to: tunnelSecret}
      - {op: drop-empty, path: configSrc, in: outputs}
      - {op: fill, path: configSrc, value: local, reason: *default}
    code:
      - Rename `secret` to `tunnelSecret`.
      - "The outputs `cname` and `tunnelToken` are gone. Use `<id>.cfargotunnel.com` and
        `getZeroTrustTunnelCloudflaredToken`."

  - id: cloudflare/6/tunnel-config
    types:
      - cloudflare:index/tunnelConfig:TunnelConfig
      - cloudflare:index/zeroTrustTunnelCloudflaredConfig:ZeroTrustTunnelCloudflaredConfig
    <<: *six
    reason: 6.x calls the rules `ingresses`, and has durations in seconds
    edits:
      - {op: move, path: config.ingressRules, to: config.ingresses}
      - op: seconds
        path: connectTimeout
        under: &origins [config.originRequest, "config.ingresses[*].originRequest"]
      - {op: seconds, path: keepAliveTimeout, under: *origins}
      - {op: seconds, path: tcpKeepAlive, under: *origins}
      - {op: seconds, path: tlsTimeout, under: *origins}
    code:
      - Rename `ingressRules` to `ingresses`, and write each duration as a number of seconds.
      - In each `originRequest`, set the timeouts and `keepAliveConnections`. 6.x has no defaults.
      - Remove `warpRouting`, `bastionMode`, `ipRules`, `proxyAddress` and `proxyPort`.

  - id: cloudflare/6/device-managed-networks
    types:
      - cloudflare:index/deviceManagedNetworks:DeviceManagedNetworks
      - cloudflare:index/zeroTrustDeviceManagedNetworks:ZeroTrustDeviceManagedNetworks
    <<: *six
    reason: *address
    even_if_quiet: true
    edits: [{op: copy, path: networkId, to: id, in: outputs}]

  - id: cloudflare/6/dex-test
    types:
      - cloudflare:index/deviceDexTest:DeviceDexTest
      - cloudflare:index/zeroTrustDexTest:ZeroTrustDexTest
    <<: *six
    reason: *address
    even_if_quiet: true
    edits: [{op: copy, path: testId, to: id, in: outputs}]

  - id: cloudflare/6/gateway-certificate
    types: [cloudflare:index/zeroTrustGatewayCertificate:ZeroTrustGatewayCertificate]
    <<: *six
    reason: 6.x has only certificates that Gateway manages
    edits:
      - op: drop
        path: gatewayManaged
        reason: 6.x has only certificates that Gateway manages
        when: [{path: gatewayManaged, one_of: [true]}]
    code: ["Remove `gatewayManaged`."]

  - id: cloudflare/6/gateway-list
    types: [cloudflare:index/teamsList:TeamsList, cloudflare:index/zeroTrustList:ZeroTrustList]
    <<: *six
    reason: 6.x has one list of items, each an object
    edits:
      - {op: nest, path: "items[*]", value: value}
      - {op: append, path: itemsWithDescriptions, to: items}
    code: ["Write `items` as `[{value, description}]`, with those of `itemsWithDescriptions`."]

  - id: cloudflare/6/risk-behavior
    types:
      - cloudflare:index/riskBehavior:RiskBehavior
      - cloudflare:index/zeroTrustRiskBehavior:ZeroTrustRiskBehavior
    <<: *six
    reason: 6.x has the behaviors as a map
    edits: [{op: key-by, path: behaviors, value: name}]
    code: ["Write `behaviors` as a map by name."]
