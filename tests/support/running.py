"""Runs `assistant` and `pulumi` in a sandbox, as a user would."""

import gzip
import json
import os
import subprocess
import sys
from dataclasses import dataclass

from assistant.engine import exports
from assistant.model.urn import name_of

ASSISTANT = [sys.executable, "-m", "assistant"]


@dataclass
class Ran:
    code: int
    stdout: str
    stderr: str

    @property
    def output(self):
        return self.stdout + self.stderr

    @property
    def json(self):
        return json.loads(self.stdout)

    @property
    def stack(self):
        (stack,) = self.json["stacks"]
        return stack

    @property
    def findings(self):
        return {name_of(finding["urn"]): finding for finding in self.stack["findings"]}


def environment(sandbox, **changes):
    """The sandbox's variables. None, or the sandbox's empty value, unsets one."""
    env = {**os.environ, "GRPC_ENABLE_FORK_SUPPORT": None, **sandbox.env, **changes}
    temporary = sandbox.folder / "tmp"
    temporary.mkdir(exist_ok=True)
    return {key: value for key, value in env.items() if value} | {"TMPDIR": str(temporary)}


def run(sandbox, command, code=None, **env):
    done = subprocess.run(
        list(map(str, command)),
        cwd=sandbox.project,
        env=environment(sandbox, **env),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=900,
        check=False,
    )
    ran = Ran(done.returncode, done.stdout, done.stderr)
    assert code is None or ran.code == code, ran.output[-6000:]
    return ran


def assistant(sandbox, *arguments, code=None, **env):
    ran = run(sandbox, [*ASSISTANT, *arguments], code, **env)
    assert "Traceback" not in ran.stderr, ran.stderr
    return ran


def pulumi(sandbox, *arguments, code=0, **env):
    return run(sandbox, ["pulumi", "--non-interactive", *arguments], code, **env)


def steps(sandbox, stack="dev", code=0, **env):
    """What plain `pulumi preview` plans, by resource name. This does not use the tool's parser."""
    plan = pulumi(sandbox, "preview", "--json", "--stack", stack, code=code, **env).json
    return {
        name_of(step["urn"]): step["op"]
        for step in plan["steps"]
        if step["op"] in ("create", "update", "replace", "delete")
        and "::pulumi:providers:" not in step["urn"]
    }


def exported(sandbox, stack="dev"):
    """The encrypted export, which stays the same, byte for byte, until a write."""
    return exports.export(sandbox.cli(stack)).text


def state_of(sandbox, stack="dev"):
    return exports.export(sandbox.cli(stack), "--show-secrets").state


def named(state):
    return {name_of(entry.urn): entry for entry in state.resources}


def import_state(sandbox, state, stack="dev"):
    sandbox.cli(stack).write("import", "stack", "import", stdin=json.dumps(state.to_export()))


def files_holding(folder, secret):
    def content(file):
        data = file.read_bytes()
        if data.startswith(b"\x1f\x8b"):
            try:
                return gzip.decompress(data)
            except EOFError:
                return data
        return data

    files = (file for file in folder.rglob("*") if file.is_file() and not file.is_symlink())
    return [file for file in files if secret.encode() in content(file)]
