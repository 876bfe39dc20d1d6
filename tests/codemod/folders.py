"""Plans and writes the codemod on real folders, with the built-in recipes and no engine."""

import subprocess

import assistant
from assistant.codemod.planning import StateEvidence, edited
from assistant.codemod.workspace import Workspace
from tests.codemod.support import PY, catalogue

OLD = f"{PY}cloudflare.Record('r', type='A', value=ip, ttl=1)\n"
EDITED = f"{PY}cloudflare.DnsRecord('r', type='A', content=ip, ttl=1)\n"


def put(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())


def commit(folder):
    who = ["-c", "user.name=a", "-c", "user.email=a@example.com", "-c", "commit.gpgsign=false"]
    for command in (["init"], ["add", "."], [*who, "commit", "-m", "a"]):
        subprocess.run(["git", *command], cwd=folder, check=True, capture_output=True)


def plan(folder, evidence=None, known=None):
    known = known or catalogue()
    return edited(Workspace.at(folder, known.new.package), known, evidence or StateEvidence())


def apply(planned):
    return assistant.apply_codemod(planned, confirm=lambda _: True)
