"""The bump command for each kind of project."""

import base64
import json
import sys

import pytest

from assistant.files.text import encoded_like
from assistant.model.release import Parameterization, Release
from assistant.program.project import Project
from assistant.project.packages import Packages
from assistant.project.ranges import Range

RELEASE = Release("cloudflare", "4.15.0")
GO_MOD = "module x\nrequire (\n\tgithub.com/pulumi/pulumi-cloudflare/sdk/v3 v3.6.0\n)\n"
CSPROJ = """<Project><!-- was "Pulumiverse.Cloudflare" -->
<ItemGroup><PackageReference Include="Pulumi.CloudFlare" /></ItemGroup></Project>"""
PIN = "pulumi-cloudflare==4.15.0"
NPM = "@pulumi/cloudflare@4.15.0"


def packages_in(folder, runtime, files):
    (folder / ".git").mkdir()
    for name, text in {"infra/Pulumi.yaml": f"name: p\nruntime: {runtime}\n", **files}.items():
        (folder / name).parent.mkdir(exist_ok=True, parents=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return Packages(Project.find(folder / "infra"), {"PULUMI_PYTHON_CMD": "py"})


def planned(folder, runtime, files, release=RELEASE):
    return packages_in(folder, runtime, files).bump([release])


def command_of(bump):
    return "; ".join(" ".join(command.words) for command in bump.commands)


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
            "py -m pip install pulumiverse_cloudflare==4.15.0 -r requirements.txt",
        ),
        ("nodejs", {}, f"npm install --save-exact {NPM}"),
        ("bun", {}, f"bun add --exact {NPM}"),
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
    assert command_of(bump) == command
    assert command or bump.by_hand


def test_a_virtualenv_is_installed_into(tmp_path):
    bump = planned(tmp_path, "{name: python, options: {virtualenv: venv}}", {})
    windows = sys.platform == "win32"
    assert bump.commands[0].words[0] == (
        "venv\\Scripts\\python.exe" if windows else "venv/bin/python"
    )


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
    assert (bump.commands[0].words[4], encoded_like(saved(before), bump.rewrites[0].after)) == (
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
    assert planned(tmp_path, runtime, files).commands[0].words[-1] == package


def test_a_new_major_version_in_go_needs_new_imports(tmp_path):
    (note,) = planned(tmp_path, "go", {"go.mod": GO_MOD}).by_hand
    assert "sdk/v3 to github.com/pulumi/pulumi-cloudflare/sdk/v4" in note


def test_a_release_that_go_mod_excludes_is_not_the_projects(tmp_path):
    module = "github.com/pulumi/pulumi-cloudflare/sdk/v3"
    text = f"module x\nrequire {module} v3.6.0\nexclude (\n\t{module} v3.5.0 // (faulty)\n)\n"
    assert packages_in(tmp_path, "go", {"go.mod": text}).current("cloudflare") == "3.6.0"


def test_a_go_sdk_with_a_module_for_each_service(tmp_path):
    root = "github.com/pulumi/pulumi-azure-native-sdk"
    lines = [f"{root}/storage/v2 v2.1.0", f"{root}/web/v2 v2.1.0", f"{root}/v2 v2.1.0 // indirect"]
    files = {"go.mod": "module x\nrequire (\n" + "\n".join(lines) + "\n)\n"}
    bump = planned(tmp_path, "go", files, Release("azure-native", "3.1.0"))
    assert command_of(bump) == f"go get {root}/storage/v3@v3.1.0 {root}/web/v3@v3.1.0"


def test_only_the_providers_own_yaml_pins_change(tmp_path):
    program = (
        "name: p\nruntime: yaml\nresources:\n"
        "  a: {type: 'cloudflare:Record', options: &o {version: '3.6.0'}} # é\n"
        "  b: {type: 'cloudflare:Record', options: *o, properties: {version: 3.6.0}}\n"
        "  c: {type: 'random:Pet', options: {version: 3.6.0}}\n"
    )
    bump = planned(tmp_path, "yaml", {"infra/Pulumi.yaml": program})
    assert (bump.commands, bump.rewrites[0].after) == ((), program.replace("'3.6.0'", "'4.15.0'"))


def generated(address, version):
    remote = json.dumps({"remote": {"url": address, "version": version}}).encode()
    return Parameterization("terraform-provider", "1.1.0", base64.b64encode(remote).decode())


def test_a_generated_package_keeps_its_base_plugin(tmp_path):
    release = Release("random", "3.4.2", generated("example.com/hashicorp/random", "3.4.2"))
    assert command_of(planned(tmp_path, "nodejs", {}, release)) == (
        "pulumi package add terraform-provider@1.1.0 example.com/hashicorp/random 3.4.2"
    )


def yaml_with_sdk(listed, installed):
    entry = (
        f"{{source: terraform-provider, version: 1.1.0, parameters: [hashicorp/vault, {listed}]}}"
    )
    value = generated("example.com/hashicorp/vault", installed).value
    return {
        "infra/Pulumi.yaml": f"name: p\nruntime: yaml\npackages:\n  vault: {entry}\n",
        "infra/sdks/vault/vault.yaml": "name: terraform-provider\nversion: 1.1.0\n"
        f"parameterization: {{name: vault, version: {installed}, value: {value}}}\n",
    }


def test_a_providers_address_stays_as_it_is_spelt(tmp_path):
    bump = planned(tmp_path, "yaml", yaml_with_sdk("3.0.1", "3.0.1"), Release("vault", "5.9.0"))
    assert command_of(bump) == "pulumi package add terraform-provider@1.1.0 hashicorp/vault 5.9.0"


def test_resources_that_pin_different_releases_are_no_unfinished_bump(tmp_path):
    assert packages_in(tmp_path, "yaml", yaml_files("4.15.0", "3.6.0")).disagreements() == []


def npm_files(allowed, locked):
    lock = {"packages": {"node_modules/@pulumi/cloudflare": {"version": locked}}}
    return {
        "infra/package.json": json.dumps({"dependencies": {"@pulumi/cloudflare": allowed}}),
        "infra/package-lock.json": json.dumps(lock),
    }


def uv_files(locked):
    return {
        "pyproject.toml": "project.dependencies = ['pulumi-cloudflare>=3']",
        "uv.lock": f"[[package]]\nname = 'pulumi-cloudflare'\nversion = '{locked}'",
    }


def yaml_files(*versions):
    resources = [
        f"  r{v}: {{type: 'cloudflare:Record', options: {{version: {v}}}}}\n" for v in versions
    ]
    return {"infra/Pulumi.yaml": "name: p\nruntime: yaml\nresources:\n" + "".join(resources)}


@pytest.mark.parametrize(
    ("runtime", "files", "pinned"),
    [
        ("python", {"requirements.txt": PIN}, True),
        ("python", {"requirements.txt": f"{PIN} \\\n  --hash=sha256:a"}, True),
        ("python", {"requirements.txt": "pulumi-cloudflare>=4.15,<5"}, True),
        ("python", {"requirements.txt": "pulumi-cloudflare==3.6.0"}, False),
        ("python", {"requirements.txt": "pulumi-cloudflare>=3"}, False),
        ("python", {"requirements.txt": f"{PIN}\npulumi-cloudflare<4; os_name == 'x'"}, True),
        ("python", {"requirements.txt": "pulumi"}, False),
        ("python", {"requirements.txt": "-r a/b.txt", "a/b.txt": "pulumi-cloudflare<4"}, False),
        ("python", {"requirements.txt": f"{PIN}\n-c c.txt", "c.txt": "pulumi-cloudflare<4"}, False),
        ("python", {"pyproject.toml": "project.dependencies = ['pulumi-cloudflare<4']"}, False),
        ("python", uv_files("3.6.0"), False),
        ("python", uv_files("4.15.0"), True),
        ("nodejs", npm_files("^3.6.0", "3.6.0"), False),
        ("nodejs", npm_files("4.15.0", "3.6.0"), False),
        ("nodejs", npm_files("^4.0.0", "4.15.0"), True),
        ("go", {"go.mod": GO_MOD}, False),
        ("yaml", yaml_files("4.15.0", "3.6.0"), False),
        ("yaml", yaml_files("4.15.0"), True),
    ],
)
def test_the_manifests_decide_whether_a_bump_is_made(tmp_path, runtime, files, pinned):
    packages = packages_in(tmp_path, runtime, files)
    assert packages.is_pinned(RELEASE) is pinned
    for rewrite in (rewrites := packages.bump([RELEASE]).rewrites):
        rewrite.file.write_text(rewrite.after)
    assert not rewrites or packages.reread().is_pinned(RELEASE)


@pytest.mark.parametrize(("listed", "installed"), [("3.0.1", "5.9.0"), ("5.9.0", "3.0.1")])
def test_a_generated_sdk_that_differs_from_pulumi_yaml_is_found(tmp_path, listed, installed):
    (found,) = packages_in(tmp_path, "yaml", yaml_with_sdk(listed, installed)).disagreements()
    assert (found.version, found.release.version) == (listed, installed)


@pytest.mark.parametrize(
    ("text", "inside", "outside"),
    [
        ("^6.2.0", "6.83.0", "7.0.0"),
        ("^0.3.1", "0.3.9", "0.4.0"),
        ("~6.2.1", "6.2.9", "6.3.0"),
        ("~=6.2", "6.9.0", "7.0.0"),
        ("~=6.2.1", "6.2.9", "6.3.0"),
        ("6.x", "6.9.0", "7.0.0"),
        ("v6.2.0", "6.2.0", "6.2.1"),
        (">= 6.1 <7", "6.1.0", "7.0.0"),
        ("<=6", "6.9.0", "7.0.0"),
        ("5.0.0 - 6.2", "6.2.9", "6.3.0"),
        ("^5.0.0 || ^7.0.0-alpha.1", "7.1.0", "6.0.0"),
    ],
)
def test_npms_ranges(text, inside, outside):
    assert (Range.npm(text).allows(inside), Range.npm(text).allows(outside)) == (True, False)


@pytest.mark.parametrize("text", ["", "*", "latest", "file:../sdk-1.2", "workspace:^"])
def test_what_is_no_range_allows_every_release(text):
    assert Range.npm(text).allows("7.0.0")
