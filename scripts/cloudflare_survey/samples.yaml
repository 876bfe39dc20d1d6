# Values that the schema cannot make up: those that a plugin validates, IDs that are not opaque, and
# optional inputs whose shape changes in 6.x.
AccessApplication: &application
  inputs:
    name: wiki
    type: self_hosted
    domain: wiki.example.com
    policies: [cccccccccccccccccccccccccccccccc]
    corsHeaders: [{allowAllOrigins: true, allowedMethods: [GET], maxAge: 300}]
ZeroTrustAccessApplication: *application
AccessCustomPage: &page {inputs: {type: forbidden, customHtml: <p>No</p>}}
ZeroTrustAccessCustomPage: *page
AccessGroup: &group
  inputs:
    includes: &includes
      - emails: [ann@example.com, bob@example.com]
        ips: [192.0.2.0/24]
        githubs: [{name: acme, teams: [dev, ops], identityProviderId: idp}]
    excludes: [{geos: [AQ]}]
    requires: [{everyone: true}]
ZeroTrustAccessGroup: *group
AccessPolicy: &policy {inputs: {decision: allow, includes: *includes, requires: [{certificate: true}]}}
ZeroTrustAccessPolicy: *policy
AccessIdentityProvider: &idp {inputs: {type: github, configs: [{clientId: id, clientSecret: hush}]}}
ZeroTrustAccessIdentityProvider: *idp
AccessKeysConfiguration: &keys {id: "{accountId}", inputs: {keyRotationIntervalDays: 30}}
ZeroTrustKeyAccessKeyConfiguration: *keys
AccessMutualTlsCertificate: &mtls {inputs: {certificate: pem}}
ZeroTrustAccessMtlsCertificate: *mtls
AccessMutualTlsHostnameSettings: &hostnames
  id: "{accountId}"
  inputs: {settings: [{hostname: example.com, chinaNetwork: false, clientCertificateForwarding: true}]}
ZeroTrustAccessMtlsHostnameSettings: *hostnames
AccessOrganization: &account {id: "{accountId}"}
ZeroTrustAccessOrganization: *account
AccessRule: {inputs: {mode: block, configuration: {target: ip, value: 192.0.2.1}}}
AccessServiceToken: &token {outputs: {duration: 8760h}}
ZeroTrustAccessServiceToken: *token
AccessTag: &named {id: samplename}
ZeroTrustAccessTag: *named
AddressMap: {inputs: {ips: [{ip: 192.0.2.1}]}}
ApiShield: {id: "{zoneId}", inputs: {authIdCharacteristics: [{name: session, type: header}]}}
ApiShieldOperation: {inputs: {method: GET}}
ApiShieldOperationSchemaValidationSettings: {id: cccccccccccccccccccccccccccccccc, inputs: {mitigationAction: log}}
ApiShieldSchema: {inputs: {kind: openapi_v3}}
ApiShieldSchemaValidationSettings: {id: "{zoneId}", inputs: {validationDefaultMitigationAction: log}}
ApiToken:
  inputs:
    policies:
      - permissionGroups: [group2, group1]
        resources: {com.cloudflare.api.account.zone.*: "*"}
  outputs: {status: active}
Argo: {inputs: {smartRouting: "on", tieredCaching: "on"}}
AuthenticatedOriginPullsCertificate: {inputs: {type: per-zone}}
BotManagement: &zone {id: "{zoneId}"}
CertificatePack:
  inputs: {type: advanced, certificateAuthority: google, validationMethod: txt, validityDays: 90}
CloudConnectorRules:
  marker: 1
  id: "{zoneId}"
  inputs: {rules: [{expression: "true", provider: aws_s3, parameters: {host: s3.example.com}}]}
ContentScanning: *zone
CustomHostname: {inputs: {ssls: [{method: txt, bundleMethod: ubiquitous, settings: [{http2: "on"}]}]}}
CustomPages: {inputs: {type: waf_block, state: customized}}
CustomSsl: {inputs: {customSslOptions: {certificate: pem, privateKey: hush, type: sni_custom, bundleMethod: ubiquitous}}}
DeviceDexTest: &dex {inputs: {interval: 0h30m0s, data: {host: "https://example.com", kind: http, method: GET}}}
ZeroTrustDexTest: *dex
DeviceManagedNetworks: &networks {inputs: {type: tls}}
ZeroTrustDeviceManagedNetworks: *networks
DevicePolicyCertificates: *zone
ZeroTrustDeviceCertificates: *zone
DevicePostureIntegration: &integration
  inputs: {type: kolide, interval: 24h, configs: [{clientId: id, clientSecret: hush}]}
ZeroTrustDevicePostureIntegration: *integration
DevicePostureRule: &posture {inputs: {type: firewall, name: firewall, inputs: [{enabled: true}]}}
ZeroTrustDevicePostureRule: *posture
DeviceSettingsPolicy: &profile {id: "{accountId}/policy"}
ZeroTrustDeviceProfiles: *profile
DlpProfile: &dlp {inputs: {type: custom}}
ZeroTrustDlpProfile: *dlp
EmailRoutingCatchAll: {inputs: &routing {enabled: true, actions: [{type: forward, values: [ann@example.com]}], matchers: [{type: all}]}}
EmailRoutingRule: {inputs: *routing}
FirewallRule: {inputs: {action: block}}
GreTunnel: &gre {inputs: &check {healthCheckEnabled: true, healthCheckType: reply}, outputs: {mtu: 1476, ttl: 64}}
MagicWanGreTunnel: *gre
IpsecTunnel: &ipsec {inputs: *check, outputs: {healthCheckDirection: unidirectional, healthCheckRate: mid}}
MagicWanIpsecTunnel: *ipsec
Healthcheck: {inputs: {type: HTTPS, method: GET, expectedCodes: ["200"], headers: [{header: Host, values: [example.com]}]}}
HostnameTlsSetting: {inputs: {setting: min_tls_version, value: "1.2"}}
HyperdriveConfig:
  id: "{accountId}"
  inputs: {origin: {database: db, host: db.example.com, password: hush, port: 5432, scheme: postgres, user: app}}
  outputs: {resourceId: 0123456789abcdef0123456789abcdef}
InfrastructureAccessTarget: &target {inputs: {ip: {ipv4: {ipAddr: 192.0.2.1, virtualNetworkId: network}}}}
ZeroTrustInfrastructureAccessTarget: *target
List:
  inputs:
    kind: redirect
    items: [{value: {redirects: [{sourceUrl: example.com/a, targetUrl: "https://example.com/b", subpathMatching: enabled}]}}]
ListItem: {inputs: {ip: 192.0.2.1}}
LoadBalancer:
  inputs:
    steeringPolicy: geo
    regionPools: [{region: WNAM, poolIds: [pool1, pool2]}]
    adaptiveRoutings: [{failoverAcrossPools: true}]
LoadBalancerMonitor: {inputs: {expectedCodes: 2xx, headers: [{header: Host, values: [example.com]}]}}
LoadBalancerPool:
  inputs:
    origins:
      - {name: west, address: 192.0.2.2}
      - {name: east, address: 192.0.2.1, headers: [{header: Host, values: [example.com]}]}
    originSteerings: [{policy: hash}]
LogpushJob: {id: "1234", inputs: {dataset: http_requests}, outputs: {frequency: high}}
ManagedHeaders:
  id: "{zoneId}"
  inputs:
    managedRequestHeaders: [{id: add_true_client_ip_headers, enabled: true}]
    managedResponseHeaders: [{id: add_security_headers, enabled: true}]
NotificationPolicy: {inputs: {alertType: universal_ssl_event_type, emailIntegrations: [{id: ann@example.com}]}}
NotificationPolicyWebhooks: {inputs: {url: "https://example.com/hook"}}
ObservatoryScheduledTest: {inputs: {frequency: DAILY, region: us-central1}}
OriginCaCertificate:
  inputs:
    requestType: origin-ecc
    requestedValidity: 365
    csr: |
      -----BEGIN CERTIFICATE REQUEST-----
      MIHPMHgCAQAwFjEUMBIGA1UEAwwLZXhhbXBsZS5jb20wWTATBgcqhkjOPQIBBggq
      hkjOPQMBBwNCAAQ08Ohfg+jvrdlpaXueokPxK2vWckT/2bPZCEyKAUz1hk+n5aRt
      VzgJ/XGoS017Q+4+JqXkpwgmMinOzfbjoKSSoAAwCgYIKoZIzj0EAwIDRwAwRAIg
      NuzDE8I+BUH4CnyL4+RvcuCupFG68EVYrLfZxilCzu4CIFDl7R5xSvwTyBMV5oE4
      6yze8vDiMhBMu7sSwibxvINE
      -----END CERTIFICATE REQUEST-----
PageRule:
  inputs: {status: active, actions: {browserCacheTtl: "3600", cacheLevel: cache_everything, cacheTtlByStatuses: [{codes: "404", ttl: 0}, {codes: 200-299, ttl: 60}]}}
PagesProject: *named
R2Bucket: *named
RateLimit: {inputs: {period: 10, action: {mode: ban, timeout: 60}, match: {request: {urlPattern: example.com/*}}}}
Record: {inputs: {type: A, value: 192.0.2.1}, outputs: {ttl: 1}}
RegionalHostname: {id: samplehostname}
RegionalTieredCache: {id: "{zoneId}", inputs: {value: "on"}}
RiskBehavior: &risk {id: "{accountId}", inputs: {behaviors: [{name: imp_travel, enabled: true, riskLevel: high}]}}
ZeroTrustRiskBehavior: *risk
Ruleset:
  inputs:
    kind: zone
    phase: http_request_cache_settings
    rules:
      - action: set_cache_settings
        expression: "true"
        enabled: true
        actionParameters:
          cacheKey: {customKey: {queryString: {includes: [page]}}}
          edgeTtl: {mode: respect_origin, statusCodeTtls: [{value: 60, statusCodeRanges: [{from: 200, to: 299}]}]}
Snippet: {marker: 1, id: missing ID, inputs: {files: [{name: main.js, content: "export default {}"}]}}
SnippetRules: {marker: 1, id: missing ID, inputs: {rules: [{expression: "true", snippetName: main, enabled: true}]}}
SpectrumApplication:
  inputs: {protocol: tcp/22, dns: {type: CNAME, name: ssh.example.com}, originDirects: ["tcp://192.0.2.1:22"]}
  outputs: {tls: "off", proxyProtocol: "off", trafficType: direct, ipFirewall: false, argoSmartRouting: false}
SplitTunnel: &split {inputs: {mode: exclude}}
ZeroTrustSplitTunnel: *split
TeamsList: &list {inputs: {type: DOMAIN, items: [example.com, example.net]}}
ZeroTrustList: *list
TeamsRule: &rule {inputs: {action: block}}
ZeroTrustGatewayPolicy: *rule
TieredCache: {id: "{zoneId}", inputs: {cacheType: smart}}
TotalTls: *zone
TunnelConfig: &config
  id: cccccccccccccccccccccccccccccccc
  inputs:
    config:
      ingressRules:
        - {hostname: app.example.com, service: "http://localhost:8080"}
        - {service: "http_status:404"}
ZeroTrustTunnelCloudflaredConfig: *config
TurnstileWidget: {inputs: {mode: managed, region: world, botFightMode: false, offlabel: false}, outputs: {secret: hush}}
UrlNormalizationSettings: {id: "{zoneId}", inputs: {scope: incoming, type: cloudflare}}
UserAgentBlockingRule: {inputs: {mode: block, configuration: {target: ua, value: curl}}}
WaitingRoom: {inputs: {newUsersPerMinute: 200, totalActiveUsers: 200}}
WaitingRoomRules:
  id: cccccccccccccccccccccccccccccccc
  inputs: {rules: [{action: bypass_waiting_room, expression: "true", status: enabled}]}
WaitingRoomSettings: *zone
Web3Hostname: {inputs: {target: ipfs}}
WebAnalyticsSite: {inputs: {host: example.com}}
WorkerRoute: &route {inputs: {scriptName: site}}
WorkersRoute: *route
WorkerScript: &script
  id: samplename
  inputs:
    module: true
    kvNamespaceBindings: [{name: STORE, namespaceId: cccccccccccccccccccccccccccccccc}]
    secretTextBindings: [{name: KEY, text: hush}]
WorkersScript: *script
WorkersKv: {id: cccccccccccccccccccccccccccccccc/samplekey}
ZeroTrustGatewayCertificate: {inputs: {gatewayManaged: true}}
ZeroTrustRiskScoreIntegration: {inputs: {integrationType: Okta, active: true, referenceId: ref}, outputs: {wellKnownUrl: "https://example.com"}}
Zone: {inputs: {zone: example.com}, outputs: {plan: free}}
ZoneCacheVariants: {id: "{zoneId}", inputs: {pngs: [image/webp]}}
ZoneDnssec: *zone
ZoneHold: *zone
ZoneLockdown: {inputs: {configurations: [{target: ip, value: 192.0.2.1}]}}
ZoneSettingsOverride: {id: "{zoneId}", inputs: {settings: {alwaysUseHttps: "on", zeroRtt: "on"}}}
