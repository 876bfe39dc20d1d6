"""The bump command for each kind of project."""

import sys

import pytest

from assistant.files.text import encoded_like
from assistant.model.release import Parameterization, Release
from assistant.program.project import Project
from assistant.project.manifests import plan_bump

RELEASE = Release("cloudflare", "4.15.0")
GO_MOD = "module x\nrequire (\n\tgithub.com/pulumi/pulumi-cloudflare/sdk/v3 v3.6.0\n)\n"
CSPROJ = """<Project><!-- was "Pulumiverse.Cloudflare" -->
<ItemGroup><PackageReference Include="Pulumi.CloudFlare" /></ItemGroup></Project>"""
PIN = "pulumi-cloudflare==4.15.0"
NPM = "@pulumi/cloudflare@4.15.0"


def planned(folder, runtime, files, release=RELEASE, address=None):
    (folder / ".git").mkdir()
    for name, text in {"infra/Pulumi.yaml": f"name: p\nruntime: {runtime}\n", **files}.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return plan_bump(Project.find(folder / "infra"), release, {"PULUMI_PYTHON_CMD": "py"}, address)


@pytest.mark.parametrize(
    ("runtime", "files", "command"),
    [
        ("python", {}, f"py -m pip install {PIN}"),
        ("python", {"uv.lock": ""}, f"uv add {PIN}"),
        ("python", {"infra/poetry.lock": "", "uv.lock": ""}, f"poetry add {PIN}"),
        ("{name: python, options: {toolchain: poetry}}", {}, f"poetry add {PIN}"),
        (
            "python",
            {"infra/requirements.txt": "pulumiverse_cloudflare\n"},
            "py -m pip install pulumiverse_cloudflare==4.15.0",
        ),
        ("nodejs", {}, f"npm install --save-exact {NPM}"),
        ("nodejs", {"yarn.lock": ""}, f"yarn add --exact {NPM}"),
        ("nodejs", {"pnpm-lock.yaml": ""}, f"pnpm add --save-exact {NPM}"),
        (
            "nodejs",
            {"infra/package.json": '{"packageManager": "yarn@4.1.0"}'},
            f"yarn add --exact {NPM}",
        ),
        (
            "nodejs",
            {"infra/package.json": '{"dependencies": {"@pulumiverse/cloudflare": "^3"}}'},
            "npm install --save-exact @pulumiverse/cloudflare@4.15.0",
        ),
        ("go", {"go.mod": GO_MOD}, "go get github.com/pulumi/pulumi-cloudflare/sdk/v4@v4.15.0"),
        (
            "dotnet",
            {"infra/a.csproj": CSPROJ},
            "dotnet add package Pulumi.CloudFlare --version 4.15.0",
        ),
        ("yaml", {}, "pulumi package add cloudflare@4.15.0"),
        ("java", {}, ""),
        ("python", {"infra/requirements.txt": "pulumi-cloudflare==3.6.0 --hash=sha256:a"}, ""),
    ],
)
def test_the_projects_own_package_manager(tmp_path, runtime, files, command):
    bump = planned(tmp_path, runtime, files)
    assert " ".join(bump.command) == command
    assert command or bump.notes


def test_a_virtualenv_is_installed_into(tmp_path):
    bump = planned(tmp_path, "{name: python, options: {virtualenv: venv}}", {})
    windows = sys.platform == "win32"
    assert bump.command[0] == ("venv\\Scripts\\python.exe" if windows else "venv/bin/python")


def test_only_the_providers_own_requirement_changes(tmp_path):
    text = "pulumi-cloudflare-extra==1\r\nPulumi_Cloudflare >=3, <4 ; os_name != 'x' # why\r\nb\r\n"
    (rewrite,) = planned(tmp_path, "python", {"infra/requirements.txt": text}).rewrites
    assert rewrite.after == text.replace(" >=3, <4", "==4.15.0")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "# was pulumiverse-cloudflare\npulumi-cloudflare<4\n",
            f"# was pulumiverse-cloudflare\n{PIN}\n",
        ),
        ("pulumi-cloudflare (>=3,<4)", PIN),
        (
            "pulumi-cloudflare[a] ~= 3.6  # [why]; no --hash",
            "pulumi-cloudflare[a]==4.15.0  # [why]; no --hash",
        ),
        ("-r base.txt\npulumi-cloudflare\n", f"-r base.txt\n{PIN}\n"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16-le", "utf-16-be"])
def test_a_requirement_as_people_write_and_save_it(tmp_path, before, after, encoding):
    def saved(text):
        return ("\ufeff" * ("16" in encoding) + text).encode(encoding)

    bump = planned(tmp_path, "python", {"infra/requirements.txt": saved(before)})
    assert (bump.command[-1], encoded_like(saved(before), bump.rewrites[0].after)) == (
        PIN,
        saved(after),
    )


@pytest.mark.parametrize(
    ("runtime", "files", "package"),
    [
        ("python", {"uv.lock": "", "pyproject.toml": "# pulumiverse-cloudflare\n"}, PIN),
        (
            "python",
            {
                "uv.lock": "",
                "pyproject.toml": "project.dependencies = ['pulumiverse-cloudflare<4']",
            },
            "pulumiverse-cloudflare==4.15.0",
        ),
        (
            "go",
            {"go.mod": f"// was example.com/fork/pulumi-cloudflare/sdk \n{GO_MOD}"},
            "github.com/pulumi/pulumi-cloudflare/sdk/v4@v4.15.0",
        ),
    ],
)
def test_a_comment_names_no_package(tmp_path, runtime, files, package):
    assert planned(tmp_path, runtime, files).command[-1] == package


def test_a_new_major_version_in_go_needs_new_imports(tmp_path):
    (note,) = planned(tmp_path, "go", {"go.mod": GO_MOD}).notes
    assert "sdk/v3 to github.com/pulumi/pulumi-cloudflare/sdk/v4" in note


def test_only_the_providers_own_yaml_pins_change(tmp_path):
    program = (
        "name: p\nruntime: yaml\nresources:\n"
        "  a: {type: 'cloudflare:Record', options: &o {version: '3.6.0'}} # é\n"
        "  b: {type: 'cloudflare:Record', options: *o, properties: {version: 3.6.0}}\n"
        "  c: {type: 'random:Pet', options: {version: 3.6.0}}\n"
    )
    bump = planned(tmp_path, "yaml", {"infra/Pulumi.yaml": program})
    assert (bump.command, bump.rewrites[0].after) == ((), program.replace("'3.6.0'", "'4.15.0'"))


def test_a_generated_package_keeps_its_base_plugin(tmp_path):
    release = Release("random", "3.4.2", Parameterization("terraform-provider", "1.1.0", ""))
    bump = planned(tmp_path, "nodejs", {}, release, "hashicorp/random")
    assert bump.command_line == "pulumi package add terraform-provider@1.1.0 hashicorp/random 3.4.2"
