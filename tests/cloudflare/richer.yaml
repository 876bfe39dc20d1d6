# Inputs for 5.49.1 that reach edits which the survey's samples do not.
- type: Tunnel
  inputs: {configSrc: cloudflare}
- type: LoadBalancer
  inputs:
    proxied: true
    sessionAffinity: cookie
    sessionAffinityAttributes:
    - {samesite: Lax}
    popPools:
    - pop: LAX
      poolIds: [a]
    rules:
    - name: r
      condition: 'true'
      overrides:
      - fallbackPool: x
        regionPools:
        - region: WNAM
          poolIds: [a]
- type: WorkersScript
  inputs:
    plainTextBindings:
    - {name: B, text: x}
    d1DatabaseBindings:
    - {name: A, databaseId: d}
    queueBindings:
    - {binding: Q, queue: q}
    r2BucketBindings:
    - {name: R, bucketName: b}
    serviceBindings:
    - {name: S, service: s}
    compatibilityDate: '2024-01-01'
    placements:
    - {mode: smart}
- type: AccessGroup
  inputs:
    includes:
    - azures:
      - ids: [a, b]
        identityProviderId: i
      gsuites:
      - emails: [g@x.com]
        identityProviderId: i
      oktas:
      - names: [n]
        identityProviderId: i
      samls:
      - {attributeName: a, attributeValue: v, identityProviderId: i}
      githubs:
      - {name: o, identityProviderId: i}
      authMethod: mfa
      commonName: cn
      anyValidServiceToken: true
      groups: [g]
      emailDomains: [x.com]
- type: AccessApplication
  inputs: {name: n, domain: a.example.com}
- type: Ruleset
  inputs:
    kind: zone
    phase: http_request_dynamic_redirect
    rules:
    - action: redirect
      expression: 'true'
      enabled: true
      actionParameters:
        fromValue:
          statusCode: 301
          targetUrl: {value: 'https://x.com'}
- type: Ruleset
  inputs:
    kind: zone
    phase: http_ratelimit
    rules:
    - action: block
      expression: 'true'
      enabled: true
      actionParameters:
        responses:
        - {statusCode: 429, content: x, contentType: text/plain}
      ratelimit:
        characteristics: [ip.src]
        period: 10
        requestsPerPeriod: 5
        mitigationTimeout: 10
        requestsToOrigin: false
- type: ApiToken
  inputs:
    policies:
    - permissionGroups: [a]
      resources: {z: '*'}
    - effect: deny
      permissionGroups: [b]
      resources: {a: '*'}
    condition:
      requestIp:
        ins: [192.0.2.1/32]
