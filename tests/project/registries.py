"""Small SDKs in a folder of wheels and in an npm registry on loopback, for real pip and npm.

`cloud` stands for a provider such as aws, and `kit` and `cluster` for awsx and eks.
"""

import hashlib
import io
import json
import os
import sysconfig
import tarfile
import threading
import venv
import zipfile
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from assistant.program.project import Project
from assistant.project.packages import Packages

# By package and version: the lowest release of `cloud` that it requires, within that major.
RELEASES = {
    "cloud": dict.fromkeys(["6.1.0", "6.2.0", "7.0.0", "7.1.0", "7.2.0", "7.3.0"]),
    "kit": {"2.1.0": "6.0.0", "2.2.0": "6.2.0", "3.1.0": "7.0.0", "3.2.0": "7.2.0"},
    "cluster": {"3.1.0": "6.0.0", "4.1.0": "7.0.0"},
    "alone": dict.fromkeys(["1.1.0", "1.2.0", "2.0.0"]),
}
WITHDRAWN = ("cloud", "7.3.0")
PRERELEASE = "8.0.0a1"


def _code(name, version):
    """The first release of each major has lost the type `Queue`."""
    types = ["Bucket"] if version.endswith(".0.0") else ["Bucket", "Queue"]
    return "".join(f"TYPE = '{name}:index/{one.lower()}:{one}'\n" for one in types)


def write_wheel(folder, name, version, needs=None):
    stem, file = f"pulumi_{name}-{version}", folder / f"pulumi_{name}-{version}-py3-none-any.whl"
    metadata = f"Metadata-Version: 2.1\nName: pulumi_{name}\nVersion: {version}\n"
    if needs:
        metadata += f"Requires-Dist: pulumi-cloud>={needs},<{int(needs[0]) + 1}\n"
    contents = {
        f"pulumi_{name}/__init__.py": _code(name, version),
        f"pulumi_{name}/pulumi-plugin.json": json.dumps({"resource": True, "name": name}),
        f"{stem}.dist-info/METADATA": metadata,
        f"{stem}.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    contents[f"{stem}.dist-info/RECORD"] = "".join(f"{path},,\n" for path in contents)
    with zipfile.ZipFile(file, "w") as wheel:
        for path, text in contents.items():
            wheel.writestr(path, text)
    return file


def _write_index(root):
    for name, releases in RELEASES.items():
        folder = root / "simple" / f"pulumi-{name}"
        folder.mkdir(parents=True)
        links = [
            f'<a href="{write_wheel(folder, name, version, needs).name}"'
            f"{' data-yanked=broken' * ((name, version) == WITHDRAWN)}>file</a>"
            for version, needs in {**releases, PRERELEASE: None}.items()
        ]
        (folder / "index.html").write_text("<!DOCTYPE html>" + "".join(links))


def _write_registry(root, url):
    (root / "@acme").mkdir()
    for name, releases in RELEASES.items():
        versions = {}
        for version, needs in {**releases, "8.0.0-alpha.1": None}.items():
            manifest = {"name": sdk(name), "version": version, "pulumi": {"name": name}}
            manifest["dependencies"] = {sdk("cloud"): f"^{needs}"} if needs else {}
            file = root / f"{name}-{version}.tgz"
            contents = {"package.json": json.dumps(manifest), "index.js": _code(name, version)}
            with tarfile.open(file, "w:gz") as archive:
                for path, text in contents.items():
                    entry = tarfile.TarInfo(f"package/{path}")
                    entry.size = len(text)
                    archive.addfile(entry, io.BytesIO(text.encode()))
            shasum = hashlib.sha1(file.read_bytes()).hexdigest()
            versions[version] = manifest | {"dist": {"tarball": url + file.name, "shasum": shasum}}
            if (name, version) == WITHDRAWN:
                versions[version]["deprecated"] = "broken"
        listing = {"name": sdk(name), "versions": versions}
        listing["dist-tags"] = {"latest": list(releases)[-1]}
        (root / sdk(name)).write_text(json.dumps(listing))


def sdk(name):
    return f"@acme/pulumi-{name}" if name != "alone" else "@acme/things"


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@contextmanager
def registries(root):
    """Yields the environment in which pip, npm, pnpm and Yarn know only these packages."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=root))
    url = f"http://127.0.0.1:{server.server_port}/"
    _write_index(root)
    _write_registry(root, url)
    threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
    others = ("npm_", "yarn_", "pip_", "pulumi_", "assistant_")
    env = {k: v for k, v in os.environ.items() if not k.lower().startswith(others)}
    env |= {"HOME": str(root), "CI": "true", "NO_PROXY": "127.0.0.1"}
    env |= {"PULUMI_BACKEND_URL": f"file://{root}", "PULUMI_SKIP_UPDATE_CHECK": "true"}
    env |= {"PIP_INDEX_URL": f"{url}simple", "PIP_CONFIG_FILE": os.devnull}
    env |= {"npm_config_registry": url, "YARN_REGISTRY": url}
    env |= {f"npm_config_{name}": "false" for name in ("audit", "fund", "update_notifier")}
    try:
        yield env | {"YARN_DISABLE_SELF_UPDATE_CHECK": "true", "PIP_DISABLE_PIP_VERSION_CHECK": "1"}
    finally:
        server.shutdown()
        server.server_close()


def add_virtualenv(folder):
    """An empty one, which borrows pip from the tests' own environment."""
    import pip

    venv.create(folder, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(folder)}))
    (packages / "pip").symlink_to(Path(pip.__file__).parent)


def python_project(folder, env, **versions):
    folder.mkdir(exist_ok=True)
    runtime = "{name: python, options: {virtualenv: venv}}"
    (folder / "Pulumi.yaml").write_text(f"name: {folder.name}\nruntime: {runtime}\n")
    pins = (f"pulumi-{name}=={version}\n" for name, version in versions.items())
    (folder / "requirements.txt").write_text("".join(pins))
    add_virtualenv(folder / "venv")
    return Packages(Project.find(folder), env)


def node_project(folder, env, **ranges):
    folder.mkdir(exist_ok=True)
    (folder / "Pulumi.yaml").write_text(f"name: {folder.name}\nruntime: nodejs\n")
    listed = {sdk(name): allowed for name, allowed in ranges.items()}
    (folder / "package.json").write_text(json.dumps({"dependencies": listed}))
    return Packages(Project.find(folder), env)
