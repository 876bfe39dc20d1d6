"""Runs a command with the current CLI, the YAML host, the Terraform bridge and real providers.

The first three are Go tools, pinned under tests/bridge/tools. The providers are conda-forge's.
"""

import hashlib
import os
import platform
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from tool_cache import CACHE, conda_pulumi, from_conda_forge, run_with

TOOLS = Path(__file__).parent.parent / "tests" / "bridge" / "tools"
BRIDGE = "github.com/pulumi/pulumi-terraform-bridge/v3/dynamic"
_MACHINE = {"x86_64": "amd64", "aarch64": "arm64"}.get(platform.machine(), platform.machine())
PLATFORM = f"{platform.system().lower()}_{_MACHINE}"
_NEEDS_CONDA = "These tests install from conda-forge, which needs micromamba or conda on PATH."
BUILDS = {
    "bin/pulumi": (
        "cli",
        "github.com/pulumi/pulumi/pkg/v3/cmd/pulumi",
        "-X github.com/pulumi/pulumi/sdk/v3/go/common/version.Version=v3.277.0",
    ),
    "bin/pulumi-language-yaml": (
        "bridge",
        "github.com/pulumi/pulumi-yaml/cmd/pulumi-language-yaml",
        "",
    ),
    "pulumi-resource-terraform-provider": ("bridge", BRIDGE, f"-X {BRIDGE}/version.version=v1.1.0"),
}


def folder_for(kind: str, pins: bytes) -> Path:
    """The cache folder for these pinned versions. Changing a version gives a new, empty folder."""
    return CACHE / f"{kind}-{hashlib.sha256(pins).hexdigest()[:12]}"


def go_build(
    binary: Path, module: Path, package: str, link_flags: str, flags: Sequence[str] = ()
) -> None:
    if not shutil.which("go"):
        sys.exit("These tests build their tools with Go 1.26 or later, which is not on PATH.")
    print(f"Building {binary.name}; the first time takes minutes", file=sys.stderr)
    no_debug_info = ("-gcflags=all=-dwarf=false", "-ldflags", f"-s -w {link_flags}")
    command = ["go", "build", "-o", str(binary), *flags, *no_debug_info, package]
    subprocess.run(command, cwd=module, env={**os.environ, "CGO_ENABLED": "0"}, check=True)


def go_tool(name: str) -> Path:
    """One of `BUILDS`, which is built the first time."""
    pins = b"".join(file.read_bytes() for file in sorted(TOOLS.glob("**/go.mod")))
    binary = folder_for("go", pins + repr(BUILDS).encode()) / name
    if not binary.exists():
        module, package, link_flags = BUILDS[name]
        go_build(binary, TOOLS / module, package, link_flags)
    return binary


def current_cli() -> Path:
    """The folder that holds the current CLI and the Python language host."""
    python_host = conda_pulumi()
    if python_host is None:
        sys.exit(_NEEDS_CONDA)
    folder = go_tool("bin/pulumi").parent
    for host in python_host.glob("pulumi-*"):
        if not (folder / host.name).exists():
            shutil.copy2(host, folder)
    return folder


def install_providers() -> Path:
    """Install the Terraform providers in the layout of the bridge's cache, for use offline."""
    pins = (TOOLS / "providers.txt").read_text()
    cache = folder_for("terraform", pins.encode())
    for line in pins.split():
        name, version = line.split("=")
        prefix = from_conda_forge(f"{name}-{version}", f"terraform-provider-{name}=={version}")
        if prefix is None:
            sys.exit(
                f"terraform-provider-{name} {version} could not be installed from conda-forge."
            )
        # Older packages put the binary elsewhere, beside links and metadata of the same name.
        files = (file for file in prefix.rglob(f"terraform-provider-{name}*") if file.is_file())
        binary = max(files, key=lambda file: file.stat().st_size).resolve()
        folder = cache / "registry.opentofu.org" / "hashicorp" / name / version / PLATFORM
        folder.mkdir(parents=True, exist_ok=True)
        if not (folder / binary.name).exists():
            os.link(binary, folder / binary.name)
    return cache


def main() -> int | str:
    vault = from_conda_forge("vault-server", "vault=1.21.4")
    if vault is None:
        return _NEEDS_CONDA
    cli = current_cli()
    go_tool("bin/pulumi-language-yaml")
    env = {
        "ASSISTANT_TEST_BRIDGE": str(go_tool("pulumi-resource-terraform-provider")),
        "ASSISTANT_TEST_TERRAFORM": str(install_providers()),
        "ASSISTANT_TEST_VAULT": str(vault / "bin" / "vault"),
    }
    return run_with([cli], env)


if __name__ == "__main__":
    sys.exit(main())
