"""Which release an installed SDK asks for."""

import json
from types import SimpleNamespace

import pytest

from assistant.engine.installed_sdks import installed_release
from assistant.model.release import Parameterization, Release
from assistant.program.project import Project

SITE = "venv/lib/python3.11/site-packages"
VENV = {"venv/pyvenv.cfg": ""}
GENERATED = {
    "name": "terraform-provider",
    "version": "1.1.0",
    "parameterization": {"name": "kit", "version": "2.0.0", "value": "e30="},
}
BRIDGED = Release("kit", "2.0.0", Parameterization("terraform-provider", "1.1.0", "e30="))


@pytest.mark.parametrize(
    ("runtime", "files", "expected"),
    [
        ("python", VENV, None),
        ("go", {"go.mod": ""}, None),
        (
            "python",
            VENV | {f"{SITE}/pulumi_kit/pulumi-plugin.json": {"version": "2.0.0", "server": "s"}},
            Release("kit", "2.0.0", download_url="s"),
        ),
        (
            "python",
            VENV
            | {
                f"{SITE}/pulumi_kit/pulumi-plugin.json": {"resource": True},
                f"{SITE}/pulumi_kit-2.1.0.dist-info/METADATA": "Name: pulumi_kit\nVersion: 2.1.0",
            },
            Release("kit", "2.1.0"),
        ),
        ("python", {"sdks/kit/pulumi_kit/pulumi-plugin.json": GENERATED}, BRIDGED),
        (
            "nodejs",
            {"../node_modules/@pulumi/kit/package.json": {"version": "v2.0.0"}},
            Release("kit", "2.0.0"),
        ),
        ("bun", {"node_modules/@pulumi/kit/package.json": {"pulumi": GENERATED}}, BRIDGED),
        ("nodejs", {"node_modules/@pulumi/kit/package.json": "{damaged"}, None),
        ("yaml", {"sdks/kit/kit-2.0.0.yaml": GENERATED}, BRIDGED),
    ],
)
def test_the_release_is_read_from_the_sdks_own_files(tmp_path, runtime, files, expected):
    folder = tmp_path / "project"
    for name, content in {"Pulumi.yaml": f"name: shop\nruntime: {runtime}", **files}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content if isinstance(content, str) else json.dumps(content))
    workspace = SimpleNamespace(program=None)
    cli = SimpleNamespace(project=Project.find(folder), workspace=workspace, env={})
    assert installed_release(cli, "kit") == expected
