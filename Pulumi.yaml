name: dns
description: Fifty Cloudflare DNS records, the main example of assistant
runtime:
  name: python
  options:
    virtualenv: .venv
main: stacks/dns/
