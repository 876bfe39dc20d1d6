"""The wizard in a pseudo-terminal, and a project that real pip can bump."""

import io
import os
import re
import signal
import subprocess
import sys
import sysconfig
import venv
from contextlib import contextmanager
from pathlib import Path

import pexpect
from filelock import FileLock

from tests.support.places import SDK_CACHE
from tests.support.quick_python import NO_COLLECTION
from tests.support.running import ASSISTANT, environment

_ESCAPE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_ANY_PROMPT = r"\)\x1b\[0m: $"


class Conversation:
    def __init__(self, child):
        self._child = child
        self._log = child.logfile_read = io.StringIO()

    @property
    def raw(self):
        return self._log.getvalue()

    @property
    def text(self):
        return _ESCAPE.sub("", self.raw)

    def wait_for(self, question):
        # Any other prompt would wait for an answer that never comes.
        asked = [re.escape(question) + r"[^\n]*: ", _ANY_PROMPT, pexpect.EOF]
        found = self._child.expect(asked)
        assert found == 0, f"it never asked {question!r}:\n{self.text[-5000:]}"

    def answer(self, question, reply):
        self.wait_for(question)
        self.reply(reply)

    def answer_each(self, reply_to):
        """Answers every question with what `reply_to` gives for it. Returns the questions."""
        questions = []
        while self._child.expect([_ANY_PROMPT, pexpect.EOF]) == 0:
            questions.append(self.text.strip().split("\n")[-1])
            self.reply(reply_to(questions[-1]))
        return questions

    def reply(self, text):
        self._child.sendline(text)

    def interrupt(self, question):
        self.wait_for(question)
        self._child.sendintr()

    def end(self, code):
        assert self._child.expect([pexpect.EOF, _ANY_PROMPT]) == 0, self.text[-5000:]
        self._child.close()
        assert "Traceback" not in self.text, self.text[-5000:]
        assert self._child.exitstatus == code, _ESCAPE.sub("", "\n".join(screen(self.raw)))
        return self.text


@contextmanager
def wizard(sandbox, *arguments, columns=400):
    """By default the terminal is wide, so that no line is wrapped."""
    child = pexpect.spawn(
        ASSISTANT[0],
        [*ASSISTANT[1:], "upgrade", *arguments],
        cwd=sandbox.project,
        env=environment(sandbox, TERM="xterm-256color", COLUMNS=None, NO_COLOR=None),
        encoding="utf-8",
        dimensions=(50, columns),
        timeout=600,
        # A test run in the background ignores Ctrl-C, and its children would inherit that.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        yield Conversation(child)
    finally:
        child.close(force=True)


def screen(raw):
    """The lines that stay on a terminal. The progress line moves up and erases itself."""
    lines, row = [""], 0
    for piece in re.split(r"(\n|\x1b\[1A|\x1b\[2K)", re.sub(r"\x1b\[\?25[lh]|\r", "", raw)):
        if piece == "\n":
            row += 1
            lines += [""] * (row + 1 - len(lines))
        elif piece == "\x1b[1A":
            row -= 1
        else:
            lines[row] = "" if piece == "\x1b[2K" else lines[row] + piece
    return "\n".join(lines).strip().split("\n")


def project_files(sandbox):
    return {file.name: file.read_bytes() for file in sandbox.project.iterdir() if file.is_file()}


def use_pip(sandbox, version, *later):
    """Give the DNS example a virtualenv with this SDK. pip then sees only a folder of wheels."""
    wheels = sandbox.folder / "wheels"
    wheels.mkdir()
    for each in (version, *later):
        built = _built_wheel(SDK_CACHE / "wheels", each)
        (wheels / built.name).symlink_to(built)
    folder = sandbox.project / "venv"
    venv.create(folder, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(folder)}))
    # All else, pip included, is borrowed from the tests' own environment.
    (packages / "borrowed.pth").write_text(
        f"{Path(pexpect.__file__).parents[1]}\n{NO_COLLECTION}\n"
    )
    (sandbox.project / "Pulumi.yaml").write_text(
        "name: dns\nruntime:\n  name: python\n  options:\n    virtualenv: venv\n"
    )
    (sandbox.project / "requirements.txt").write_text(f"pulumi\npulumi-cloudflare=={version}\n")
    sandbox.env |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(wheels), "PULUMI_PYTHON_CMD": ""}
    install = [folder / "bin" / "python", "-m", "pip", "install", f"pulumi-cloudflare=={version}"]
    # Most of an install is spent on bytecode for modules that the program never imports.
    sandbox.env["PIP_NO_COMPILE"] = "0"  # pip reads this option's value inverted.
    subprocess.run(install, env=environment(sandbox), check=True, capture_output=True)


def _built_wheel(wheels, version):
    wheels.mkdir(parents=True, exist_ok=True)
    with FileLock(wheels / "lock"):
        if not any(wheels.glob(f"pulumi_cloudflare-{version}-*.whl")):
            command = [sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", wheels]
            # An old SDK's build downloads its plugin, if it finds `pulumi` on PATH.
            env = os.environ | {"PATH": str(wheels)}
            package = f"pulumi-cloudflare=={version}"
            subprocess.run([*command, package], env=env, check=True, capture_output=True)
    return next(wheels.glob(f"pulumi_cloudflare-{version}-*.whl"))
