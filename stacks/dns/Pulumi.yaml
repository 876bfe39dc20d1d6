name: dns
description: Cloudflare DNS records that 4.15.0 replaces and 5.49.1 fails on, if 3.6.0 wrote them
runtime: python
