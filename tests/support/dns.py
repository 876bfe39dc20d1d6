"""The DNS example on the real plugins, or on the stand-in where those are absent."""

from assistant.demo import plugin_server
from assistant.demo.sandbox import DnsSandbox
from tests.support import dns_plugin
from tests.support.places import SDK_CACHE, cloudflare_binary, real_cloudflare
from tests.support.real_parts import note_part

SECRET = "verify=s3cr3t-canary"
VERSIONS = ("3.6.0", "4.15.0", "5.49.1")
HAS_REAL_PLUGINS = all(cloudflare_binary(version).is_file() for version in VERSIONS)


def dns_sandbox(folder, real=HAS_REAL_PLUGINS):
    binaries = {version: real_cloudflare(version) for version in VERSIONS if real}
    sandbox = DnsSandbox(folder, SDK_CACHE)
    for version, binary in binaries.items():
        sandbox.use_plugin(binary, version)
    if not real:
        note_part("cloudflare 3.6.0, 4.15.0 or 5.49.1, so a stand-in took their place", False)
        sandbox.use_stand_in(VERSIONS)
    return sandbox


def use_real_or_stand_in(sandbox, version):
    """5.49.1 or 6.17.0, with the functions that the codemod's programs call."""
    binary = cloudflare_binary(version)
    if binary.is_file():
        sandbox.use_plugin(real_cloudflare(version), version)
    else:
        note_part(f"cloudflare {version}, so the codemod's tests had a stand-in", False)
        plugin_server.install(sandbox.home, "cloudflare", version, dns_plugin.__file__)
