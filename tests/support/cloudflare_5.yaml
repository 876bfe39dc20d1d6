# What the stand-in for pulumi-cloudflare 5.49.1 knows beyond the schema. These facts are read from
# the source of the Terraform provider inside it, 4.51.0, and are not measured on the plugin.

# The types on Terraform's plugin framework. The rest are on its older SDK, which lists the defaults
# that it fills in, and stores a zero for an input that is not set.
framework: [
  AccessMutualTlsHostnameSettings, ApiShieldOperation, CloudConnectorRules, ContentScanning,
  ContentScanningExpression, D1Database, EmailRoutingAddress, EmailRoutingRule, HyperdriveConfig,
  InfrastructureAccessTarget, LeakedCredentialCheck, LeakedCredentialCheckRule, List, ListItem,
  R2Bucket, RiskBehavior, Ruleset, Snippet, SnippetRules, TurnstileWidget,
  WorkersForPlatformsDispatchNamespace, WorkersForPlatformsNamespace,
  ZeroTrustAccessMtlsHostnameSettings, ZeroTrustInfrastructureAccessTarget, ZeroTrustRiskBehavior,
  ZeroTrustRiskScoreIntegration,
]

# Schema versions other than 0.
versions:
  AccessRule: 1
  CloudConnectorRules: 1
  CustomSsl: 1
  EmailRoutingAddress: 1
  EmailRoutingRule: 1
  ListItem: 1
  LoadBalancer: 1
  Record: 3
  RegionalHostname: 1
  Ruleset: 1
  Snippet: 1
  SnippetRules: 1
  ZoneSettingsOverride: 2

# Defaults other than a zero. Each applies to every property of that name in the type.
defaults:
  AccessApplication: &application {type: self_hosted, sessionDuration: 24h, appLauncherVisible: true}
  ZeroTrustAccessApplication: *application
  Account: {type: standard}
  ApiToken: {effect: allow}
  CustomHostname: {type: dv}
  DeviceSettingsPolicy: &profile
    {enabled: true, captivePortal: 180, allowedToLeave: true, serviceModeV2Mode: warp,
     tunnelProtocol: wireguard}
  ZeroTrustDeviceProfiles: *profile
  Healthcheck:
    {consecutiveFails: 1, consecutiveSuccesses: 1, retries: 2, timeout: 5, interval: 60, port: 80,
     path: /}
  KeylessCertificate: {bundleMethod: ubiquitous, port: 24008}
  LoadBalancer:
    {samesite: Auto, secure: Auto, zeroDowntimeFailover: none, preferEcs: proximity, mode: pop,
     sessionAffinity: none, enabled: true}
  LoadBalancerMonitor: {interval: 60, retries: 2, timeout: 5, type: http}
  LoadBalancerPool: {enabled: true, minimumOrigins: 1, weight: 1, policy: random}
  LogpushJob: {frequency: high}
  PageRule: {priority: 1, status: active}
  TunnelConfig: &tunnel
    {connectTimeout: 30s, tlsTimeout: 10s, tcpKeepAlive: 30s, keepAliveConnections: 100,
     keepAliveTimeout: 1m30s, proxyAddress: 127.0.0.1}
  ZeroTrustTunnelCloudflaredConfig: *tunnel
  WaitingRoom:
    {path: /, queueingMethod: fifo, defaultTemplateLanguage: en-US, sessionDuration: 5,
     queueingStatusCode: 200}
  WorkerDomain: &domain {environment: production}
  WorkersDomain: *domain
  ZeroTrustGatewayCertificate: {validityPeriodDays: 1826}
  Zone: {type: full}
