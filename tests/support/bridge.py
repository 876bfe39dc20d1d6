"""YAML programs on real Terraform providers, through Pulumi's real bridge."""

import base64
import json
import os
import re
import shutil
from pathlib import Path

import pytest

from assistant.demo.sandbox import Sandbox
from tests.support.places import ROOT
from tests.support.real_parts import note_part
from tests.support.tunnel import refusing_proxy

BRIDGE_VERSION = "1.1.0"


def parameter_value(name, version, **options):
    remote = {"remote": {"url": f"registry.opentofu.org/hashicorp/{name}", "version": version}}
    return json.dumps(remote | options, separators=(",", ":")).encode()


def terraform_names(program, package="aws"):
    """The types that a YAML program uses. The bridge starts much sooner with only these."""
    tokens = set(re.findall(rf"type: \"?{package}:(\w+)", program))
    return sorted(package + re.sub("[A-Z]", lambda m: f"_{m[0].lower()}", name) for name in tokens)


class BridgeSandbox(Sandbox):
    def __init__(self, folder, example=None):
        if not os.environ.get("ASSISTANT_TEST_BRIDGE"):
            pytest.skip("needs the marker `bridge`, and the tools of `make test-bridge`")
        note_part(f"the Terraform bridge {BRIDGE_VERSION}")
        super().__init__(folder)
        self.use_plugin(Path(os.environ["ASSISTANT_TEST_BRIDGE"]), BRIDGE_VERSION)
        self.env |= {
            "PULUMI_DYNAMIC_TF_PLUGIN_CACHE_DIR": os.environ["ASSISTANT_TEST_TERRAFORM"],
            "AWS_EC2_METADATA_DISABLED": "true",
            # A call that is not to loopback goes nowhere.
            "HTTPS_PROXY": refusing_proxy(),
            "HTTP_PROXY": refusing_proxy(),
            "NO_PROXY": "127.0.0.1,localhost",
        }
        if example:
            shutil.copytree(ROOT / "stacks" / example, self.project, dirs_exist_ok=True)

    def use_provider(self, name, version, **options):
        """Write what `pulumi package add terraform-provider` would. This is the bump."""
        note_part(f"Terraform's {name} {version}")
        note_part("the YAML language host")
        folder = self.project / "sdks" / name
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        value = base64.b64encode(parameter_value(name, version, **options)).decode()
        (folder / f"{name}-{version}.yaml").write_text(
            "packageDeclarationVersion: 1\n"
            "name: terraform-provider\n"
            f"version: {BRIDGE_VERSION}\n"
            f"parameterization:\n  name: {name}\n  version: {version}\n  value: {value}\n"
        )
