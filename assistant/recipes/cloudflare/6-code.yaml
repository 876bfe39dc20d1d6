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
        function:
          name: hostnameOf
          warning: "`hostname` is now made from `name` and the zone, which the program looks up."
          python: |
            def $name(given: $pulumi.Input[$sdk.DnsRecord]) -> $pulumi.Output[str]:
                """A record's full name. Its `name` may be a short one."""

                def join(name: str, zone: str) -> str:
                    name = name.lower().removesuffix(".")
                    return zone if name in ("@", zone) else f"{name.removesuffix('.' + zone)}.{zone}"

                def look_up(record: $sdk.DnsRecord) -> $pulumi.Output[str]:
                    options = $pulumi.InvokeOptions(parent=record)
                    zone = $sdk.get_zone_output(zone_id=record.zone_id, opts=options)
                    return $pulumi.Output.all(record.name, zone.name).apply(lambda both: join(*both))

                return $pulumi.Output.from_input(given).apply(look_up)
          typescript: |
            /** A record's full name. Its `name` may be a short one. */
            function $name(given: $pulumi.Input<$sdk.DnsRecord>): $pulumi.Output<string> {
                return $pulumi.output(given).apply((record) => {
                    const found = $sdk.getZoneOutput({ zoneId: record.zoneId }, { parent: record });
                    return $pulumi.all([record.name, found.name]).apply(([written, zone]) => {
                        const name = written.toLowerCase().replace(/\.$/, "");
                        if (name === "@" || name === zone) return zone;
                        return name.endsWith("." + zone) ? name : name + "." + zone;
                    });
                });
            }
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
        function:
          name: tokenOf
          warning: "`tunnelToken` is gone, so the program now asks Cloudflare for the token."
          python: |
            def $name(given: $pulumi.Input[$sdk.ZeroTrustTunnelCloudflared]) -> $pulumi.Output[str]:
                def look_up(tunnel: $sdk.ZeroTrustTunnelCloudflared) -> $pulumi.Output[str]:
                    options = $pulumi.InvokeOptions(parent=tunnel)
                    return $sdk.get_zero_trust_tunnel_cloudflared_token_output(
                        account_id=tunnel.account_id, tunnel_id=tunnel.id, opts=options
                    ).token

                return $pulumi.Output.secret($pulumi.Output.from_input(given).apply(look_up))
          typescript: |
            function $name(given: $pulumi.Input<$sdk.ZeroTrustTunnelCloudflared>): $pulumi.Output<string> {
                const token = $pulumi.output(given).apply((tunnel) => {
                    const args = { accountId: tunnel.accountId, tunnelId: tunnel.id };
                    return $sdk.getZeroTrustTunnelCloudflaredTokenOutput(args, { parent: tunnel }).token;
                });
                return $pulumi.secret(token);
            }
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

  - id: cloudflare/6/code/access-application
    types:
      - cloudflare:index/accessApplication:AccessApplication
      - cloudflare:index/zeroTrustAccessApplication:ZeroTrustAccessApplication
    <<: *six
    reason: 6.x has no default for `type`, and turns `httpOnlyCookieAttribute` on
    inputs:
      - {path: type, default: self_hosted}
      - path: httpOnlyCookieAttribute
        default: false
        when: [{path: type, one_of: [self_hosted, ssh, vnc]}]

  - id: cloudflare/6/code/account-from-provider
    types:
      - cloudflare:index/accountMember:AccountMember
      - cloudflare:index/greTunnel:GreTunnel
      - cloudflare:index/ipsecTunnel:IpsecTunnel
      - cloudflare:index/loadBalancerMonitor:LoadBalancerMonitor
      - cloudflare:index/loadBalancerPool:LoadBalancerPool
      - cloudflare:index/staticRoute:StaticRoute
      - cloudflare:index/workerScript:WorkerScript
      - cloudflare:index/workersKv:WorkersKv
      - cloudflare:index/workersKvNamespace:WorkersKvNamespace
    from: "<5.0.0"
    to: ">=5.0.0,<7.0.0"
    reason: the provider no longer has an `accountId` for these to fall back on
    inputs: [{path: accountId, required: true}]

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
