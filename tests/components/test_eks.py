"""A bump of the real eks plugin, which its npm package holds, under the real engine.

The plugin's own copy of the AWS SDK goes from 5 to 6 with it. A test provider serves the children,
so this proves nothing about pulumi-aws.
"""

import os
import shutil

import pulumi
import pytest

import assistant
from tests.components import echo_aws_plugin
from tests.support.node import installed
from tests.support.places import PLUGINS
from tests.support.quick_python import install_plugin
from tests.support.real_parts import note_part
from tests.support.workshop import causes

pytestmark = pytest.mark.exhaustive

AWS_OF = {"1.0.4": "5.31.0", "2.8.1": "6.45.0"}


def install_eks(shop, version):
    sdks = {"eks": version, "aws": AWS_OF[version], "pulumi": "3.150.0"}
    sdks["kubernetes"] = "4.15.0" if version == "2.8.1" else "3.30.2"
    modules = installed({f"@pulumi/{name}": pinned for name, pinned in sdks.items()})
    folder = shop.home / "plugins" / f"resource-eks-v{version}"
    folder.mkdir()
    (folder / "node_modules").symlink_to(modules)
    (folder / "PulumiPlugin.yaml").write_text(
        "runtime: {name: nodejs, options: {typescript: false}}\n"
    )
    (folder / "package.json").write_text('{"name": "eks", "main": "index.js"}')
    (folder / "index.js").write_text('require("@pulumi/eks/cmd/provider");\n')
    install_plugin(shop.home, "aws", AWS_OF[version], echo_aws_plugin)
    note_part(f"eks {version}")


def program(version, team):
    def declare():
        for name, tag in {"kept": "web", "edited": team}.items():
            arguments = {
                "vpcId": "vpc-1",
                "eksCluster": {"name": "main"},
                "clusterSecurityGroup": {"id": "sg-1"},
                "tags": {"team": tag},
            }
            options = pulumi.ResourceOptions(version=version)
            token = "eks:index:NodeGroupSecurityGroup"
            pulumi.ComponentResource(token, name, arguments, options, remote=True)

    return declare


def test_forecast_and_check_on_a_bump_from_1_to_2(shop):
    path = os.pathsep.join([os.environ["PATH"], str(PLUGINS / "language-nodejs")])
    host = shutil.which("pulumi-language-nodejs", path=path)
    if not note_part("the Node.js language host", host):
        pytest.skip("the Node.js language plugin is not installed")
    shop.inline.workspace.env_vars["PATH"] = path
    for version in AWS_OF:
        install_eks(shop, version)
    shop.deploy(program("1.0.4", "web"))

    (ahead,) = assistant.forecast(shop.inline, "eks@2.8.1").stacks
    assert (ahead.complete, ahead.forecast.code_edits) == (True, ())
    assert [one.verdict for one in ahead.forecast.resources] == ["person", "person"]
    (ahead,) = assistant.forecast(shop.inline, "aws@6.45.0").stacks
    assert ahead.forecast.resources == ()
    (left,) = ahead.forecast.components
    assert (left.package, left.provider_versions, len(left.urns)) == ("eks", ("5.31.0",), 12)

    report, findings = shop.check(program("2.8.1", "data"))
    assert causes(report) == {
        "kept-nodeSecurityGroup": ("update", "provider-change"),
        # This plugin does not record its arguments in state, so the edit cannot be proved.
        "edited-nodeSecurityGroup": ("update", "provider-change", "unexplained"),
    }
    assert {finding.release for finding in findings.values()} == {"eks@2.8.1"}
    assert report.exit_code() == 3
