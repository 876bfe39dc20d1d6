"""What `assistant demo` runs on: a local Cloudflare API, a stand-in plugin and a sandbox.

Only the demo and the tests import this package.
"""
