"""A process ends with the tool, even if the tool is stopped in the instant of starting it."""

import os
import subprocess
import sys

import psutil
import pytest

from assistant.project import commands
from tests.support.processes import is_running, stopped_while_starting, wait_until

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no sessions")

# It starts two processes that would sleep for long. Only the second belongs to the reaper.
STOPPED_WHILE_STARTING = """
import os, signal, subprocess, sys
from assistant.system.children import Reaper, start_apart

def sleeper(folder):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    print(start_apart(["sleep", "600"], env={**os.environ, "SCRATCH": str(folder)}, **quiet).pid)
    sys.stdout.flush()

def start():
    sleeper(own)
    signal.raise_signal(getattr(signal, sys.argv[1]))

signal.signal(signal.SIGINT, signal.default_int_handler)
reaper = Reaper()
with reaper.private_folder() as other, reaper.private_folder() as own:
    sleeper(other)
    reaper.start(start, own)
"""


@pytest.mark.parametrize("signal", ["SIGINT", "SIGKILL"])
def test_only_the_process_that_was_being_started_is_killed(tmp_path, signal):
    ran = subprocess.run(
        [sys.executable, "-c", STOPPED_WHILE_STARTING, signal],
        env={**os.environ, "TMPDIR": str(tmp_path)},
        stdout=subprocess.PIPE,
        check=False,
    )
    other, own = map(int, ran.stdout.split())
    try:
        wait_until(lambda: not is_running(own) and not any(tmp_path.iterdir()))
        assert is_running(other)
    finally:
        for pid in (other, own):
            if is_running(pid):
                psutil.Process(pid).kill()


def test_a_package_manager_that_was_being_started_is_killed(tmp_path, monkeypatch):
    with stopped_while_starting(monkeypatch, commands, "install"):
        commands.Command(tmp_path, (sys.executable, "install")).run(os.environ)
