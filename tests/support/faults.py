"""Makes things go wrong at a chosen Pulumi command, through a wrapper around the real CLI."""

import json
import os
import shlex
import shutil

CHECKPOINT = ".pulumi/stacks/dns/dev.json"
LOCK = ".pulumi/locks/organization/dns/dev/other.json"

_WRAPPER = """#!/bin/sh
echo "$*" >> {log}
case "$*" in *"${{FAULT_AT:-no command has this}}"*)
  echo >> {counter}
  if [ "$FAULT_NTH" = every ] || [ "$(wc -l < {counter})" -eq "$FAULT_NTH" ]; then
    real() {{ {real} --non-interactive "$@" </dev/null >/dev/null 2>&1; }}
    eval "$FAULT_BEFORE"
    {real} "$@"
    code=$?
    eval "$FAULT_AFTER"
    exit $code
  fi
esac
exec {real} "$@"
"""


class Faults:
    def __init__(self, sandbox):
        self._folder = sandbox.folder / "wrapper"
        self._folder.mkdir()
        self.log = self._folder / "arguments"
        self._counter = self._folder / "count"
        paths = {"log": self.log, "counter": self._counter, "real": shutil.which("pulumi")}
        script = self._folder / "pulumi"
        script.write_text(_WRAPPER.format(**{k: shlex.quote(str(v)) for k, v in paths.items()}))
        script.chmod(0o755)

    def at(self, command, nth=1, before=":", after=":"):
        """Variables for one run. In the shell snippets, `real` is the CLI and $PPID the tool."""
        self._counter.unlink(missing_ok=True)
        return {
            "PATH": f"{self._folder}{os.pathsep}{os.environ['PATH']}",
            "FAULT_AT": command,
            "FAULT_NTH": str(nth),
            "FAULT_BEFORE": before,
            "FAULT_AFTER": after,
        }


class FileBackend:
    def __init__(self, sandbox):
        self._root = sandbox.folder / "backend"

    def objects(self):
        files = (file for file in self._root.rglob("*") if file.is_file())
        return {file.relative_to(self._root).as_posix(): file.read_bytes() for file in files}

    def put(self, key, data):
        (self._root / key).parent.mkdir(parents=True, exist_ok=True)
        (self._root / key).write_bytes(data)

    def remove(self, key):
        (self._root / key).unlink()


class S3Backend:
    def __init__(self, client, bucket):
        self._client, self._bucket = client, bucket

    def objects(self):
        listed = self._client.list_objects_v2(Bucket=self._bucket)["Contents"]
        return {
            item["Key"]: self._client.get_object(Bucket=self._bucket, Key=item["Key"])[
                "Body"
            ].read()
            for item in listed
        }

    def put(self, key, data):
        self._client.put_object(Bucket=self._bucket, Key=key, Body=data)

    def remove(self, key):
        self._client.delete_object(Bucket=self._bucket, Key=key)


class ServiceBackend:
    """The service's stack `dev`, under the keys that the other backends have."""

    def __init__(self, service):
        self._service = service

    @property
    def _stack(self):
        return self._service.stacks["ada/dns/dev"]

    def objects(self):
        checkpoint = {"checkpoint": {"latest": self._stack.deployment}}
        documents = {CHECKPOINT: checkpoint, "history": self._stack.history}
        return {key: json.dumps(document).encode() for key, document in documents.items()}

    def put(self, key, data):
        if key == LOCK:
            self._stack.begin("update")
        elif key == CHECKPOINT:
            self._stack.deployment = json.loads(data)["checkpoint"]["latest"]
        else:
            self._stack.history = json.loads(data)
