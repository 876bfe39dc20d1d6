# A zone on Cloudflare 5, as the codemod finds it.
variables:
  zone:
    fn::invoke:
      function: cloudflare:getZone
      options: {version: 5.49.1}
      arguments:
        name: example.com
resources:
  www:
    type: cloudflare:Record
    options: {version: 5.49.1}
    properties:
      zoneId: ${zone.id}
      name: www
      type: A
      value: 192.0.2.10
  api:
    type: cloudflare:index/record:Record
    options: {version: 5.49.1}
    properties:
      zoneId: ${zone.id}
      name: api.example.com # The full name.
      type: A
      value: 192.0.2.20
      ttl: 300
      allowOverwrite: true
  docs:
    type: cloudflare:index:Record
    options: {version: 5.49.1}
    properties: {zoneId: "${zone.id}", name: docs, type: CNAME, value: "${www.hostname}"}
  sip:
    type: cloudflare:Record
    options: {version: 5.49.1}
    properties:
      zoneId: ${zone.id}
      name: _sip._tls
      type: SRV
      data:
        service: _sip
        proto: _tls
        name: example.com
        priority: 10
        weight: 5
        port: 443
        target: sip.example.com

  caa:
    type: cloudflare:Record
    options: {version: 5.49.1}
    properties:
      zoneId: ${zone.id}
      name: example.com
      type: CAA
      data: {flags: "0", tag: issue, value: letsencrypt.org}
outputs:
  api: ${api.hostname}
  address: ${api.value}
  url: https://${www.hostname}/
