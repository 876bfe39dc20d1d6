name: dns
description: Cloudflare DNS records of every kind, from pulumi-cloudflare 5.49.1 to 6.17.0
runtime: python
