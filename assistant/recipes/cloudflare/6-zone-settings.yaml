format_version: 1

recipes:
  - id: cloudflare/6/zone-settings-override
    types: [cloudflare:index/zoneSettingsOverride:ZoneSettingsOverride]
    from: "<6.0.0"
    to: ">=6.0.0,<7.0.0"
    reason: it became one resource for each setting
    on_delete: 5.x would put every setting back to what it was before this resource was created
    steps:
      - The program needs one `ZoneSetting` for each setting. `assistant codemod` writes them where it can.
    # `filterLogsToCloudflare`, `logToCloudflare` and `visitorIp` have no known setting of their own.
    imports:
      - &setting
        type: cloudflare:index/zoneSetting:ZoneSetting
        id: "{zoneId}/{key}"
        suffix: "-{key}"
        inputs: &inputs {zoneId: "{zoneId}", settingId: "{key}", value: "{value}"}
        each:
          settings.alwaysOnline: always_online
          settings.alwaysUseHttps: always_use_https
          settings.automaticHttpsRewrites: automatic_https_rewrites
          settings.binaryAst: binary_ast
          settings.brotli: brotli
          settings.browserCacheTtl: browser_cache_ttl
          settings.browserCheck: browser_check
          settings.cacheLevel: cache_level
          settings.challengeTtl: challenge_ttl
          settings.ciphers: ciphers
          settings.cnameFlattening: cname_flattening
          settings.developmentMode: development_mode
          settings.earlyHints: early_hints
          settings.emailObfuscation: email_obfuscation
          settings.fonts: fonts
          settings.h2Prioritization: h2_prioritization
          settings.hotlinkProtection: hotlink_protection
          settings.http2: http2
          settings.http3: http3
          settings.imageResizing: image_resizing
          settings.ipGeolocation: ip_geolocation
          settings.ipv6: ipv6
          settings.maxUpload: max_upload
          settings.minTlsVersion: min_tls_version
          settings.mirage: mirage
          settings.opportunisticEncryption: opportunistic_encryption
          settings.opportunisticOnion: opportunistic_onion
          settings.orangeToOrange: orange_to_orange
          settings.originErrorPagePassThru: origin_error_page_pass_thru
          settings.originMaxHttpVersion: origin_max_http_version
          settings.polish: polish
          settings.prefetchPreload: prefetch_preload
          settings.privacyPass: privacy_pass
          settings.proxyReadTimeout: proxy_read_timeout
          settings.pseudoIpv4: pseudo_ipv4
          settings.replaceInsecureJs: replace_insecure_js
          settings.responseBuffering: response_buffering
          settings.rocketLoader: rocket_loader
          settings.securityLevel: security_level
          settings.serverSideExclude: server_side_exclude
          settings.sortQueryStringForCache: sort_query_string_for_cache
          settings.speedBrain: speed_brain
          settings.ssl: ssl
          settings.sslAutomaticMode: ssl_automatic_mode
          settings.tls12Only: tls_1_2_only
          settings.tls13: tls_1_3
          settings.tlsClientAuth: tls_client_auth
          settings.trueClientIpHeader: true_client_ip_header
          settings.waf: waf
          settings.webp: webp
          settings.websockets: websockets
          settings.zeroRtt: 0rtt
      # 6.x passes an object to the API as it is, so its members have the API's names.
      - <<: *setting
        each: {settings.aegis: aegis}
        inputs:
          <<: *inputs
          value:
            enabled: "{value.enabled}"
            pool_id: "{value.poolId}"
      - <<: *setting
        each: {settings.minify: minify}
        inputs:
          <<: *inputs
          value:
            css: "{value.css}"
            html: "{value.html}"
            js: "{value.js}"
      - <<: *setting
        each: {settings.mobileRedirect: mobile_redirect}
        inputs:
          <<: *inputs
          value:
            mobile_subdomain: "{value.mobileSubdomain}"
            status: "{value.status}"
            strip_uri: "{value.stripUri}"
      - <<: *setting
        each: {settings.nel: nel}
        inputs:
          <<: *inputs
          value:
            enabled: "{value.enabled}"
      - <<: *setting
        each: {settings.securityHeader: security_header}
        cannot_import: the plugin crashes on importing an object inside an object
        inputs:
          <<: *inputs
          value:
            strict_transport_security:
              enabled: "{value.enabled}"
              include_subdomains: "{value.includeSubdomains}"
              max_age: "{value.maxAge}"
              nosniff: "{value.nosniff}"
              preload: "{value.preload}"
      - type: cloudflare:index/universalSslSetting:UniversalSslSetting
        id: "{zoneId}"
        suffix: "-{key}"
        each: {settings.universalSsl: universal_ssl}
        inputs: {zoneId: "{zoneId}", enabled: "{value}"}
        values: {"on": true, "off": false}
