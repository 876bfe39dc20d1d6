"""The DNS example on the real plugins, or on the stand-in where those are absent."""

from functools import partial

from assistant.demo import stand_in, zone
from assistant.demo.sandbox import DnsSandbox, Sandbox
from tests.support import dns_plugin
from tests.support.places import SDK_CACHE, cloudflare_binary, real_cloudflare
from tests.support.quick_python import install_plugin
from tests.support.real_parts import note_part

SECRET = "verify=s3cr3t-canary"
VERSIONS = ("3.6.0", "4.15.0", "5.49.1")
HAS_REAL_PLUGINS = all(cloudflare_binary(version).is_file() for version in VERSIONS)
_STACK_FILES = {}


class CopyingDnsSandbox(DnsSandbox):
    """Sets each stack up with the CLI once, and gives later tests a copy of its files."""

    def deploy_3_6_0(self, token, stack="dev", count=50, *, explicit_provider=False):
        deploy = partial(
            super().deploy_3_6_0, token, stack, count, explicit_provider=explicit_provider
        )
        settings = self.project / f"Pulumi.{stack}.yaml"
        if settings.exists() or not self._has_default_setup():
            deploy()
            return
        key = (token, stack, count, explicit_provider)
        if key not in _STACK_FILES:
            deploy()
            store = self.folder / "backend" / ".pulumi"
            files = [settings, *store.glob("meta.yaml*"), *store.glob(f"stacks/dns/{stack}.json*")]
            _STACK_FILES[key] = {f.relative_to(self.folder): f.read_bytes() for f in files}
            return
        for name, content in _STACK_FILES[key].items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_bytes(content)
        _, records = zone.deployed_by_3_6_0(stack, count, token)
        self.api.records |= {record["id"]: record for record in records}
        self.cli(stack).output("select the stack", "stack", "select")

    def _has_default_setup(self):
        """False once a test has chosen another backend, passphrase or project."""
        now = {name: value for name, value in self.env.items() if name.startswith("PULUMI_")}
        default = {n: v for n, v in Sandbox(self.folder).env.items() if n.startswith("PULUMI_")}
        return now == default and (self.project / "Pulumi.yaml").read_text().startswith(
            "name: dns\n"
        )


def dns_sandbox(folder, real=HAS_REAL_PLUGINS):
    binaries = {version: real_cloudflare(version) for version in VERSIONS if real}
    sandbox = CopyingDnsSandbox(folder, SDK_CACHE)
    for version, binary in binaries.items():
        sandbox.use_plugin(binary, version)
    if not real:
        note_part("cloudflare 3.6.0, 4.15.0 or 5.49.1, so a stand-in took their place", False)
        for version in VERSIONS:
            install_plugin(sandbox.home, "cloudflare", version, stand_in)
    return sandbox


def use_real_or_stand_in(sandbox, version):
    """5.49.1 or 6.17.0, with the functions that the codemod's programs call."""
    binary = cloudflare_binary(version)
    if binary.is_file():
        sandbox.use_plugin(real_cloudflare(version), version)
    else:
        note_part(f"cloudflare {version}, so the codemod's tests had a stand-in", False)
        install_plugin(sandbox.home, "cloudflare", version, dns_plugin)
