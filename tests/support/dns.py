"""The DNS example on the stand-in or the real plugins."""

from assistant.demo.sandbox import DnsSandbox
from tests.support.places import SDK_CACHE, real_cloudflare

SECRET = "verify=s3cr3t-canary"
VERSIONS = ("3.6.0", "4.15.0", "5.49.1")


def dns_sandbox(folder, plugins):
    """`plugins` is "real" or "stand-in"."""
    binaries = {version: real_cloudflare(version) for version in VERSIONS if plugins == "real"}
    sandbox = DnsSandbox(folder, SDK_CACHE)
    for version, binary in binaries.items():
        sandbox.use_plugin(binary, version)
    sandbox.use_stand_in(() if binaries else VERSIONS)
    return sandbox
