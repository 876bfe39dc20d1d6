format_version: 1

# What a program needs beyond the edits to state, which the other files hold.
code_recipes:
  - id: cloudflare/6/code/provider
    types: ["pulumi:providers:cloudflare"]
    <<: &six {from: "<6.0.0", to: ">=6.0.0,<7.0.0"}
    reason: 6.x has no setting for this, and uses its client's own
    edits:
      - {op: drop, path: apiClientLogging, reason: &client 6.x has no such setting}
      - {op: drop, path: maxBackoff, reason: *client}
      - {op: drop, path: minBackoff, reason: *client}
      - {op: drop, path: retries, reason: *client}
      - {op: drop, path: rps, reason: *client}
    gone:
      accountId: Give `accountId` to each resource that needs it, and remove it here.
      apiBasePath: &url Write the host and the path together as `baseUrl`.
      apiHostname: *url

  - id: cloudflare/6/code/record
    types: [cloudflare:index/record:Record]
    to: ">=6.0.0,<7.0.0"
    reason: 6.x requires `ttl`, and keeps `name` as it is written
    sdk_alias: true
    inputs:
      - {path: ttl, default: 1}
      - {path: priority, same_as: data.priority}
    expects:
      - path: name
        matches: "[^A-Z]*"
        advice: Write `name` in lower case. 6.x compares it by case, and shows an update.
      - path: name
        matches: '_[^.]+\._.+'
        when: [{path: data.proto, empty: false}]
        blocks: true
        advice: Give the whole `name`, such as `_sip._tls`, and run this again.
    outputs:
      - path: hostname
        to: name
        apex: "@"
        domain:
          id: zoneId
          names: {"cloudflare:index/zone:Zone": zone, "cloudflare:index/getZone:getZone": name}
        advice: Write the full name. `name` is as the program gives it, such as `www` or `@`, until
          a refresh makes it the full one.

  - id: cloudflare/6/code/tunnel
    types:
      - cloudflare:index/tunnel:Tunnel
      - cloudflare:index/zeroTrustTunnelCloudflared:ZeroTrustTunnelCloudflared
    <<: *six
    reason: a tunnel has fewer outputs
    outputs:
      - {path: cname, to: id, suffix: .cfargotunnel.com}
      - path: tunnelToken
        advice: Call `getZeroTrustTunnelCloudflaredToken`, and keep its `token` secret.

  - id: cloudflare/6/code/tunnel-config
    types:
      - cloudflare:index/tunnelConfig:TunnelConfig
      - cloudflare:index/zeroTrustTunnelCloudflaredConfig:ZeroTrustTunnelCloudflaredConfig
    <<: *six
    reason: 6.x has no defaults for an origin
    gone:
      config.warpRouting: Remove `warpRouting`. Cloudflare now sets it from the tunnel's routes.
    warnings:
      - 6.x has no defaults for the timeouts of an `originRequest`. Set those that `check` shows.

  - id: cloudflare/6/code/workers-script
    types:
      - cloudflare:index/workerScript:WorkerScript
      - cloudflare:index/workersScript:WorkersScript
    <<: *six
    reason: 6.x has one list for bindings of all kinds
    gone:
      webassemblyBindings: Write each in `bindings`, with the `type` `wasm_module`.

  - id: cloudflare/6/code/page-rule
    types: [cloudflare:index/pageRule:PageRule]
    <<: *six
    reason: without `status`, 6.x switches a rule off
    inputs: [{path: status, default: active}]
    gone:
      actions.minifies: &retired Cloudflare has retired this action. Remove it.
      actions.serverSideExclude: *retired

  - id: cloudflare/6/code/pages-project
    types: [cloudflare:index/pagesProject:PagesProject]
    <<: *six
    reason: 6.x has variables and secrets in one map
    gone:
      deploymentConfigs.preview.environmentVariables: &variables
        Write it in `envVars`, as `{type, value}` for each name, and import the project again.
      deploymentConfigs.preview.secrets: *variables
      deploymentConfigs.production.environmentVariables: *variables
      deploymentConfigs.production.secrets: *variables

  - id: cloudflare/6/code/api-token
    types: [cloudflare:index/apiToken:ApiToken]
    <<: *six
    reason: 6.x requires `effect`
    inputs: [{path: "policies[*].effect", default: allow}]

  - id: cloudflare/6/code/custom-hostname
    types: [cloudflare:index/customHostname:CustomHostname]
    <<: *six
    reason: 6.x has no default for `ssl.type`
    inputs: [{path: ssl.type, default: dv}]

  - id: cloudflare/6/code/aliased
    types:
      - cloudflare:index/accessApplication:AccessApplication
      - cloudflare:index/accessCustomPage:AccessCustomPage
      - cloudflare:index/accessGroup:AccessGroup
      - cloudflare:index/accessIdentityProvider:AccessIdentityProvider
      - cloudflare:index/accessKeysConfiguration:AccessKeysConfiguration
      - cloudflare:index/accessMutualTlsCertificate:AccessMutualTlsCertificate
      - cloudflare:index/accessMutualTlsHostnameSettings:AccessMutualTlsHostnameSettings
      - cloudflare:index/accessOrganization:AccessOrganization
      - cloudflare:index/accessPolicy:AccessPolicy
      - cloudflare:index/accessServiceToken:AccessServiceToken
      - cloudflare:index/accessTag:AccessTag
      - cloudflare:index/deviceManagedNetworks:DeviceManagedNetworks
      - cloudflare:index/devicePostureIntegration:DevicePostureIntegration
      - cloudflare:index/devicePostureRule:DevicePostureRule
      - cloudflare:index/greTunnel:GreTunnel
      - cloudflare:index/ipsecTunnel:IpsecTunnel
      - cloudflare:index/managedHeaders:ManagedHeaders
      - cloudflare:index/riskBehavior:RiskBehavior
      - cloudflare:index/staticRoute:StaticRoute
      - cloudflare:index/teamsList:TeamsList
      - cloudflare:index/teamsLocation:TeamsLocation
      - cloudflare:index/teamsProxyEndpoint:TeamsProxyEndpoint
      - cloudflare:index/tunnel:Tunnel
      - cloudflare:index/tunnelConfig:TunnelConfig
      - cloudflare:index/tunnelVirtualNetwork:TunnelVirtualNetwork
      - cloudflare:index/workerDomain:WorkerDomain
      - cloudflare:index/workerScript:WorkerScript
    to: ">=6.0.0,<7.0.0"
    reason: the SDK declares an alias for these
    sdk_alias: true
