"""Runs a command with the current CLI, the pulumi-kubernetes plugin and a Kubernetes control plane.

The plugin is built from the Go module in tests/cluster/plugin. The servers are conda-forge's.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from tool_cache import from_conda_forge, run_with
from with_bridge import current_cli, folder_for, go_build

SOURCE = Path(__file__).parent.parent / "tests" / "cluster" / "plugin"
MODULE = "github.com/pulumi/pulumi-kubernetes/provider/v4"
VERSION = "4.25.0"
"""The module's pinned commit lies between the releases 4.24.1 and 4.25.0."""
UNOPTIMIZED = ("k8s.io", "sigs.k8s.io", "helm.sh", "github.com/pulumi")
"""These large modules compile much sooner without optimization."""


def build_plugin() -> Path:
    pins = b"".join((SOURCE / name).read_bytes() for name in ("go.mod", "main.go"))
    binary = folder_for("kubernetes", pins) / "pulumi-resource-kubernetes"
    if not binary.exists():
        flags = [f"-gcflags={prefix}/...=-N -l -dwarf=false" for prefix in UNOPTIMIZED]
        go_build(binary, SOURCE, ".", f"-X {MODULE}/pkg/version.Version=v{VERSION}", flags)
    if not (schema := binary.with_name("schema.json")).exists():
        command = ["go", "list", "-m", "-f", "{{.Dir}}", MODULE]
        module = Path(subprocess.check_output(command, cwd=SOURCE, text=True).strip())
        shutil.copyfile(module / "cmd" / binary.name / schema.name, schema)
    return binary


def main() -> int | str:
    servers = from_conda_forge("kubernetes", "kubernetes-server=1.34.3", "etcd=3.4.16")
    if servers is None:
        return "The cluster tests install from conda-forge, which needs micromamba or conda."
    env = {
        "ASSISTANT_TEST_KUBERNETES_PLUGIN": os.fspath(build_plugin()),
        "ASSISTANT_TEST_KUBERNETES_SERVERS": os.fspath(servers / "bin"),
    }
    return run_with([current_cli()], env)


if __name__ == "__main__":
    sys.exit(main())
