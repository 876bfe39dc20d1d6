"""npm, pnpm and Yarn really make the bump, from a registry on loopback."""

import hashlib
import io
import json
import os
import subprocess
import tarfile
import threading
from contextlib import closing
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from assistant.model.errors import InputError
from assistant.model.redaction import Redactor
from assistant.model.release import Release
from assistant.program.project import Project
from assistant.project.bumping import bump_for, make_bump
from assistant.system.children import Reaper
from tests.support.node import installed

SDK = "@acme/things"


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def registry(tmp_path_factory):
    root = tmp_path_factory.mktemp("registry")
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=root))
    url, versions = f"http://127.0.0.1:{server.server_port}/", {}
    for version in ("1.0.0", "2.0.0"):
        manifest = {"name": SDK, "version": version, "pulumi": {"name": "widgets"}}
        data, entry = json.dumps(manifest).encode(), tarfile.TarInfo("package/package.json")
        entry.size = len(data)
        with tarfile.open(root / f"{version}.tgz", "w:gz") as archive:
            archive.addfile(entry, io.BytesIO(data))
        shasum = hashlib.sha1((root / f"{version}.tgz").read_bytes()).hexdigest()
        versions[version] = manifest | {
            "dist": {"tarball": f"{url}{version}.tgz", "shasum": shasum}
        }
    (root / "@acme").mkdir()
    listing = {"name": SDK, "versions": versions, "dist-tags": {"latest": "2.0.0"}}
    (root / SDK).write_text(json.dumps(listing))
    threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
    yield url
    server.shutdown()


@pytest.fixture
def project(registry, tmp_path):
    """Installs 1.0.0 with a package manager, and gives what makes a bump."""
    managers = installed({"pnpm": "10.18.0", "yarn": "1.22.22"}) / ".bin"
    env = {k: v for k, v in os.environ.items() if not k.lower().startswith(("npm_", "yarn_"))}
    env |= {"HOME": str(tmp_path), "PATH": f"{managers}{os.pathsep}{env['PATH']}", "CI": "true"}
    env |= {"npm_config_registry": registry, "YARN_REGISTRY": registry, "NO_PROXY": "127.0.0.1"}
    env |= {f"npm_config_{name}": "false" for name in ("audit", "fund", "update_notifier")}
    env |= {"YARN_DISABLE_SELF_UPDATE_CHECK": "true"}

    def bump(manager, wanted, version):
        (tmp_path / "Pulumi.yaml").write_text("name: p\nruntime: nodejs\n")
        (tmp_path / "package.json").write_text(json.dumps({"dependencies": {SDK: wanted}}))
        subprocess.run([manager, "install"], cwd=tmp_path, env=env, check=True)
        with closing(Reaper()) as reaper:
            cli = SimpleNamespace(project=Project.find(tmp_path), env=env)
            session = SimpleNamespace(cli=cli, reaper=reaper, redactor=Redactor(), progress=print)
            make_bump(session, bump_for(session, Release("widgets", version)))

    return bump


def versions(folder):
    listed = json.loads((folder / "package.json").read_text())["dependencies"]
    return listed, json.loads((folder / "node_modules" / SDK / "package.json").read_text())[
        "version"
    ]


@pytest.mark.parametrize("manager", ["npm", "pnpm", "yarn"])
def test_an_sdk_of_any_name_is_bumped(project, tmp_path, manager):
    project(manager, "^1.0.0", "2.0.0")
    # pnpm keeps the kind of range that was there.
    assert versions(tmp_path) == ({SDK: "^" * (manager == "pnpm") + "2.0.0"}, "2.0.0")


def test_a_catalog_is_edited_and_put_back_if_the_install_fails(project, tmp_path):
    file, text = tmp_path / "pnpm-workspace.yaml", f"catalog:\n  '{SDK}': ^1.0.0 # Why.\n"
    file.write_text(text)
    with pytest.raises(InputError, match="pnpm install"):
        project("pnpm", "catalog:", "9.0.0")
    assert file.read_text() == text
    project("pnpm", "catalog:", "2.0.0")
    assert versions(tmp_path) == ({SDK: "catalog:"}, "2.0.0")
    assert file.read_text() == text.replace("^1.0.0", "2.0.0")
