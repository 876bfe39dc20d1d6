format_version: 1

# One object under a new type, with the same ID. Other files hold the edits to its shape.
recipes:
  - id: cloudflare/6/to-magic-wan-gre-tunnel
    types: [cloudflare:index/greTunnel:GreTunnel]
    <<: &renamed {to: ">=6.0.0,<7.0.0", reason: 6.x has another name for this type}
    successor: cloudflare:index/magicWanGreTunnel:MagicWanGreTunnel
    code: ["Use the type `MagicWanGreTunnel`."]

  - id: cloudflare/6/to-magic-wan-ipsec-tunnel
    types: [cloudflare:index/ipsecTunnel:IpsecTunnel]
    <<: *renamed
    successor: cloudflare:index/magicWanIpsecTunnel:MagicWanIpsecTunnel
    code: ["Use the type `MagicWanIpsecTunnel`."]

  - id: cloudflare/6/to-magic-wan-static-route
    types: [cloudflare:index/staticRoute:StaticRoute]
    <<: *renamed
    successor: cloudflare:index/magicWanStaticRoute:MagicWanStaticRoute
    code: ["Use the type `MagicWanStaticRoute`."]

  - id: cloudflare/6/to-managed-transforms
    types: [cloudflare:index/managedHeaders:ManagedHeaders]
    <<: *renamed
    successor: cloudflare:index/managedTransforms:ManagedTransforms
    code: ["Use the type `ManagedTransforms`."]

  - id: cloudflare/6/to-workers-custom-domain
    types:
      - cloudflare:index/workerDomain:WorkerDomain
      - cloudflare:index/workersDomain:WorkersDomain
    <<: *renamed
    successor: cloudflare:index/workersCustomDomain:WorkersCustomDomain
    code: ["Use the type `WorkersCustomDomain`."]

  - id: cloudflare/6/to-workers-route
    types: [cloudflare:index/workerRoute:WorkerRoute]
    <<: *renamed
    successor: cloudflare:index/workersRoute:WorkersRoute
    code: ["Use the type `WorkersRoute`."]

  - id: cloudflare/6/to-workers-script
    types: [cloudflare:index/workerScript:WorkerScript]
    <<: *renamed
    successor: cloudflare:index/workersScript:WorkersScript
    code: ["Use the type `WorkersScript`."]

  - id: cloudflare/6/to-access-application
    types: [cloudflare:index/accessApplication:AccessApplication]
    <<: *renamed
    successor: cloudflare:index/zeroTrustAccessApplication:ZeroTrustAccessApplication
    code: ["Use the type `ZeroTrustAccessApplication`."]

  - id: cloudflare/6/to-access-custom-page
    types: [cloudflare:index/accessCustomPage:AccessCustomPage]
    <<: *renamed
    successor: cloudflare:index/zeroTrustAccessCustomPage:ZeroTrustAccessCustomPage
    code: ["Use the type `ZeroTrustAccessCustomPage`."]

  - id: cloudflare/6/to-access-group
    types: [cloudflare:index/accessGroup:AccessGroup]
    <<: *renamed
    successor: cloudflare:index/zeroTrustAccessGroup:ZeroTrustAccessGroup
    code: ["Use the type `ZeroTrustAccessGroup`."]

  - id: cloudflare/6/to-access-identity-provider
    types: [cloudflare:index/accessIdentityProvider:AccessIdentityProvider]
    <<: *renamed
    successor: cloudflare:index/zeroTrustAccessIdentityProvider:ZeroTrustAccessIdentityProvider
    code: ["Use the type `ZeroTrustAccessIdentityProvider`."]

  - id: cloudflare/6/to-access-infrastructure-target
    types:
      - cloudflare:index/infrastructureAccessTarget:InfrastructureAccessTarget
      - cloudflare:index/zeroTrustInfrastructureAccessTarget:ZeroTrustInfrastructureAccessTarget
    <<: *renamed
    successor: cloudflare:index/zeroTrustAccessInfrastructureTarget:ZeroTrustAccessInfrastructureTarget
    code: ["Use the type `ZeroTrustAccessInfrastructureTarget`."]

  - id: cloudflare/6/to-access-key-configuration
    types:
      - cloudflare:index/accessKeysConfiguration:AccessKeysConfiguration
      - cloudflare:index/zeroTrustKeyAccessKeyConfiguration:ZeroTrustKeyAccessKeyConfiguration
    <<: *renamed
    successor: cloudflare:index/zeroTrustAccessKeyConfiguration:ZeroTrustAccessKeyConfiguration
    code: ["Use the type `ZeroTrustAccessKeyConfiguration`."]

  - id: cloudflare/6/to-access-mtls-certificate
    types: [cloudflare:index/accessMutualTlsCertificate:AccessMutualTlsCertificate]
    <<: *renamed
    successor: cloudflare:index/zeroTrustAccessMtlsCertificate:ZeroTrustAccessMtlsCertificate
    code: ["Use the type `ZeroTrustAccessMtlsCertificate`."]

  - id: cloudflare/6/to-access-mtls-hostname-settings
    types: [cloudflare:index/accessMutualTlsHostnameSettings:AccessMutualTlsHostnameSettings]
    <<: *renamed
    successor: cloudflare:index/zeroTrustAccessMtlsHostnameSettings:ZeroTrustAccessMtlsHostnameSettings
    code: ["Use the type `ZeroTrustAccessMtlsHostnameSettings`."]

  - id: cloudflare/6/to-access-policy
    types: [cloudflare:index/accessPolicy:AccessPolicy]
    <<: *renamed
    successor: cloudflare:index/zeroTrustAccessPolicy:ZeroTrustAccessPolicy
    code: ["Use the type `ZeroTrustAccessPolicy`."]

  - id: cloudflare/6/to-access-service-token
    types: [cloudflare:index/accessServiceToken:AccessServiceToken]
    <<: *renamed
    successor: cloudflare:index/zeroTrustAccessServiceToken:ZeroTrustAccessServiceToken
    code: ["Use the type `ZeroTrustAccessServiceToken`."]

  - id: cloudflare/6/to-access-tag
    types: [cloudflare:index/accessTag:AccessTag]
    <<: *renamed
    successor: cloudflare:index/zeroTrustAccessTag:ZeroTrustAccessTag
    code: ["Use the type `ZeroTrustAccessTag`."]

  - id: cloudflare/6/to-device-default-profile-certificates
    types:
      - cloudflare:index/devicePolicyCertificates:DevicePolicyCertificates
      - cloudflare:index/zeroTrustDeviceCertificates:ZeroTrustDeviceCertificates
    <<: *renamed
    successor: cloudflare:index/zeroTrustDeviceDefaultProfileCertificates:ZeroTrustDeviceDefaultProfileCertificates
    code: ["Use the type `ZeroTrustDeviceDefaultProfileCertificates`."]

  - id: cloudflare/6/to-device-managed-networks
    types: [cloudflare:index/deviceManagedNetworks:DeviceManagedNetworks]
    <<: *renamed
    successor: cloudflare:index/zeroTrustDeviceManagedNetworks:ZeroTrustDeviceManagedNetworks
    code: ["Use the type `ZeroTrustDeviceManagedNetworks`."]

  - id: cloudflare/6/to-device-posture-integration
    types: [cloudflare:index/devicePostureIntegration:DevicePostureIntegration]
    <<: *renamed
    successor: cloudflare:index/zeroTrustDevicePostureIntegration:ZeroTrustDevicePostureIntegration
    code: ["Use the type `ZeroTrustDevicePostureIntegration`."]

  - id: cloudflare/6/to-device-posture-rule
    types: [cloudflare:index/devicePostureRule:DevicePostureRule]
    <<: *renamed
    successor: cloudflare:index/zeroTrustDevicePostureRule:ZeroTrustDevicePostureRule
    code: ["Use the type `ZeroTrustDevicePostureRule`."]

  - id: cloudflare/6/to-dex-test
    types: [cloudflare:index/deviceDexTest:DeviceDexTest]
    <<: *renamed
    successor: cloudflare:index/zeroTrustDexTest:ZeroTrustDexTest
    code: ["Use the type `ZeroTrustDexTest`."]

  - id: cloudflare/6/to-dns-location
    types: [cloudflare:index/teamsLocation:TeamsLocation]
    <<: *renamed
    successor: cloudflare:index/zeroTrustDnsLocation:ZeroTrustDnsLocation
    code: ["Use the type `ZeroTrustDnsLocation`."]

  - id: cloudflare/6/to-gateway-proxy-endpoint
    types: [cloudflare:index/teamsProxyEndpoint:TeamsProxyEndpoint]
    <<: *renamed
    successor: cloudflare:index/zeroTrustGatewayProxyEndpoint:ZeroTrustGatewayProxyEndpoint
    code: ["Use the type `ZeroTrustGatewayProxyEndpoint`."]

  - id: cloudflare/6/to-list
    types: [cloudflare:index/teamsList:TeamsList]
    <<: *renamed
    successor: cloudflare:index/zeroTrustList:ZeroTrustList
    code: ["Use the type `ZeroTrustList`."]

  - id: cloudflare/6/to-organization
    types:
      - cloudflare:index/accessOrganization:AccessOrganization
      - cloudflare:index/zeroTrustAccessOrganization:ZeroTrustAccessOrganization
    <<: *renamed
    successor: cloudflare:index/zeroTrustOrganization:ZeroTrustOrganization
    code: ["Use the type `ZeroTrustOrganization`."]

  - id: cloudflare/6/to-risk-behavior
    types: [cloudflare:index/riskBehavior:RiskBehavior]
    <<: *renamed
    successor: cloudflare:index/zeroTrustRiskBehavior:ZeroTrustRiskBehavior
    code: ["Use the type `ZeroTrustRiskBehavior`."]

  - id: cloudflare/6/to-risk-scoring-integration
    types: [cloudflare:index/zeroTrustRiskScoreIntegration:ZeroTrustRiskScoreIntegration]
    <<: *renamed
    successor: cloudflare:index/zeroTrustRiskScoringIntegration:ZeroTrustRiskScoringIntegration
    code: ["Use the type `ZeroTrustRiskScoringIntegration`."]

  - id: cloudflare/6/to-tunnel-cloudflared
    types: [cloudflare:index/tunnel:Tunnel]
    <<: *renamed
    successor: cloudflare:index/zeroTrustTunnelCloudflared:ZeroTrustTunnelCloudflared
    code: ["Use the type `ZeroTrustTunnelCloudflared`."]

  - id: cloudflare/6/to-tunnel-cloudflared-config
    types: [cloudflare:index/tunnelConfig:TunnelConfig]
    <<: *renamed
    successor: cloudflare:index/zeroTrustTunnelCloudflaredConfig:ZeroTrustTunnelCloudflaredConfig
    code: ["Use the type `ZeroTrustTunnelCloudflaredConfig`."]

  - id: cloudflare/6/to-tunnel-cloudflared-virtual-network
    types:
      - cloudflare:index/tunnelVirtualNetwork:TunnelVirtualNetwork
      - cloudflare:index/zeroTrustTunnelVirtualNetwork:ZeroTrustTunnelVirtualNetwork
    <<: *renamed
    successor: cloudflare:index/zeroTrustTunnelCloudflaredVirtualNetwork:ZeroTrustTunnelCloudflaredVirtualNetwork
    code: ["Use the type `ZeroTrustTunnelCloudflaredVirtualNetwork`."]
