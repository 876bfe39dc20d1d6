format_version: 1

recipes:
  - id: cloudflare/6/zone-settings-override
    types: [cloudflare:index/zoneSettingsOverride:ZoneSettingsOverride]
    from: "<6.0.0"
    to: ">=6.0.0,<7.0.0"
    reason: it became one resource for each setting
    steps:
      - Replace it with one `ZoneSetting` for each setting that the program sets.
      - The import file leaves out settings that are 0 or false, and `binaryAst`, `filterLogsToCloudflare`, `fonts`, `logToCloudflare`,
        `speedBrain`, `sslAutomaticMode`, `universalSsl`, `visitorIp`.
      - Never let `up` delete it, which puts every setting back to what it was before the create.
    imports:
      - {type: &setting "cloudflare:index/zoneSetting:ZoneSetting", id: "{zoneId}/aegis", suffix: -aegis,
         when: [{path: settings.aegis, in: inputs, empty: false}]}
      - {type: *setting, id: "{zoneId}/always_online", suffix: -always-online,
         when: [{path: settings.alwaysOnline, in: inputs, empty: false}]}
      - {type: *setting, id: "{zoneId}/always_use_https", suffix: -always-use-https,
         when: [{path: settings.alwaysUseHttps, in: inputs, empty: false}]}
      - {type: *setting, id: "{zoneId}/automatic_https_rewrites", suffix: -automatic-https-rewrites,
         when: [{path: settings.automaticHttpsRewrites, in: inputs, empty: false}]}
      - {type: *setting, id: "{zoneId}/brotli", suffix: -brotli,
         when: [{path: settings.brotli, in: inputs, empty: false}]}
      - {type: *setting, id: "{zoneId}/browser_cache_ttl", suffix: -browser-cache-ttl,
         when: [{path: settings.browserCacheTtl, in: inputs, empty: false}]}
      - {type: *setting, id: "{zoneId}/browser_check", suffix: -browser-check,
         when: [{path: settings.browserCheck, in: inputs, empty: false}]}
      - {type: *setting, id: "{zoneId}/cache_level", suffix: -cache-level,
         when: [{path: settings.cacheLevel, in: inputs, empty: false}]}
      - {type: *setting, id: "{zoneId}/challenge_ttl", suffix: -challenge-ttl,
         when: [{path: settings.challengeTtl, in: inputs, empty: false}]}
      - {type: *setting, id: "{zoneId}/ciphers", suffix: -ciphers,
         when: [{path: settings.ciphers, in: inputs, empty: false}]}
      - {type: *setting, id: "{zoneId}/cname_flattening", suffix: -cname-flattening,
         when: [{path: settings.cnameFlattening, in: inputs, empty: false}]}
      - {type: *setting, id: "{zoneId}/development_mode", suffix: -development-mode,
         when: [{path: settings.developmentMode, in: inputs, empty: false}]}
      - {type: *setting, id: "{zoneId}/early_hints", suffix: -early-hints,
         when: [{path: settings.earlyHints, in: inputs, empty: false}]}
      - {type: *setting, id: "{zoneId}/email_obfuscation", suffix: -email-obfuscation,
         when: [{path: settings.emailObfuscation, in: inputs, empty: false}]}
      - {type: *setting, id: "{zoneId}/h2_prioritization", suffix: -h2-prioritization,
         when: [{path: settings.h2Prioritization, in: inputs, empty: false}]}
      - {type: *setting, id: "{zoneId}/hotlink_protection", suffix: -hotlink-protection,
         when: [{path: settings.hotlinkProtection, in: inputs, empty: false}]}
      - {type: *setting, id: "{zoneId}/http2", suffix: -http2,
         when: [{path: settings.http2, in: inputs, empty: false}]}
      - {type: *setting, id: "{zoneId}/http3", suffix: -http3,
         when: [{path: settings.http3, in: inputs, empty: false}]}
      - {type: *setting, id: "{zoneId}/image_resizing", suffix: -image-resizing,
         when: [{path: settings.imageResizing, in: inputs, empty: false}]}
      - {type: *setting, id: "{zoneId}/ip_geolocation", suffix: -ip-geolocation,
         when: [{path: settings.ipGeolocation, in: inputs, empty: false}]}
      - {type: *setting, id: "{zoneId}/ipv6", suffix: -ipv6,
         when: [{path: settings.ipv6, in: inputs, empty: false}]}
      - {type: *setting, id: "{zoneId}/max_upload", suffix: -max-upload,
         when: [{path: settings.maxUpload, in: inputs, empty: false}]}
      - {type: *setting, id: "{zoneId}/min_tls_version", suffix: -min-tls-version,
         when: [{path: settings.minTlsVersion, in: inputs, empty: false}]}
      - {type: *setting, id: "{zoneId}/minify", suffix: -minify,
         when: [{path: settings.minify, in: inputs, empty: false}]}
      - {type: *setting, id: "{zoneId}/mirage", suffix: -mirage,
         when: [{path: settings.mirage, in: inputs, empty: false}]}
      - {type: *setting, id: "{zoneId}/mobile_redirect", suffix: -mobile-redirect,
         when: [{path: settings.mobileRedirect, in: inputs, empty: false}]}
      - {type: *setting, id: "{zoneId}/nel", suffix: -nel,
         when: [{path: settings.nel, in: inputs, empty: false}]}
      - {type: *setting, id: "{zoneId}/opportunistic_encryption", suffix: -opportunistic-encryption,
         when: [{path: settings.opportunisticEncryption, in: inputs, empty: false}]}
      - {type: *setting, id: "{zoneId}/opportunistic_onion", suffix: -opportunistic-onion,
         when: [{path: settings.opportunisticOnion, in: inputs, empty: false}]}
      - {type: *setting, id: "{zoneId}/orange_to_orange", suffix: -orange-to-orange,
         when: [{path: settings.orangeToOrange, in: inputs, empty: false}]}
      - {type: *setting, id: "{zoneId}/origin_error_page_pass_thru", suffix: -origin-error-page-pass-thru,
         when: [{path: settings.originErrorPagePassThru, in: inputs, empty: false}]}
      - {type: *setting, id: "{zoneId}/origin_max_http_version", suffix: -origin-max-http-version,
         when: [{path: settings.originMaxHttpVersion, in: inputs, empty: false}]}
      - {type: *setting, id: "{zoneId}/polish", suffix: -polish,
         when: [{path: settings.polish, in: inputs, empty: false}]}
      - {type: *setting, id: "{zoneId}/prefetch_preload", suffix: -prefetch-preload,
         when: [{path: settings.prefetchPreload, in: inputs, empty: false}]}
      - {type: *setting, id: "{zoneId}/privacy_pass", suffix: -privacy-pass,
         when: [{path: settings.privacyPass, in: inputs, empty: false}]}
      - {type: *setting, id: "{zoneId}/proxy_read_timeout", suffix: -proxy-read-timeout,
         when: [{path: settings.proxyReadTimeout, in: inputs, empty: false}]}
      - {type: *setting, id: "{zoneId}/pseudo_ipv4", suffix: -pseudo-ipv4,
         when: [{path: settings.pseudoIpv4, in: inputs, empty: false}]}
      - {type: *setting, id: "{zoneId}/replace_insecure_js", suffix: -replace-insecure-js,
         when: [{path: settings.replaceInsecureJs, in: inputs, empty: false}]}
      - {type: *setting, id: "{zoneId}/response_buffering", suffix: -response-buffering,
         when: [{path: settings.responseBuffering, in: inputs, empty: false}]}
      - {type: *setting, id: "{zoneId}/rocket_loader", suffix: -rocket-loader,
         when: [{path: settings.rocketLoader, in: inputs, empty: false}]}
      - {type: *setting, id: "{zoneId}/security_header", suffix: -security-header,
         when: [{path: settings.securityHeader, in: inputs, empty: false}]}
      - {type: *setting, id: "{zoneId}/security_level", suffix: -security-level,
         when: [{path: settings.securityLevel, in: inputs, empty: false}]}
      - {type: *setting, id: "{zoneId}/server_side_exclude", suffix: -server-side-exclude,
         when: [{path: settings.serverSideExclude, in: inputs, empty: false}]}
      - {type: *setting, id: "{zoneId}/sort_query_string_for_cache", suffix: -sort-query-string-for-cache,
         when: [{path: settings.sortQueryStringForCache, in: inputs, empty: false}]}
      - {type: *setting, id: "{zoneId}/ssl", suffix: -ssl,
         when: [{path: settings.ssl, in: inputs, empty: false}]}
      - {type: *setting, id: "{zoneId}/tls_1_2_only", suffix: -tls-1-2-only,
         when: [{path: settings.tls12Only, in: inputs, empty: false}]}
      - {type: *setting, id: "{zoneId}/tls_1_3", suffix: -tls-1-3,
         when: [{path: settings.tls13, in: inputs, empty: false}]}
      - {type: *setting, id: "{zoneId}/tls_client_auth", suffix: -tls-client-auth,
         when: [{path: settings.tlsClientAuth, in: inputs, empty: false}]}
      - {type: *setting, id: "{zoneId}/true_client_ip_header", suffix: -true-client-ip-header,
         when: [{path: settings.trueClientIpHeader, in: inputs, empty: false}]}
      - {type: *setting, id: "{zoneId}/waf", suffix: -waf,
         when: [{path: settings.waf, in: inputs, empty: false}]}
      - {type: *setting, id: "{zoneId}/webp", suffix: -webp,
         when: [{path: settings.webp, in: inputs, empty: false}]}
      - {type: *setting, id: "{zoneId}/websockets", suffix: -websockets,
         when: [{path: settings.websockets, in: inputs, empty: false}]}
      - {type: *setting, id: "{zoneId}/0rtt", suffix: -0rtt,
         when: [{path: settings.zeroRtt, in: inputs, empty: false}]}
