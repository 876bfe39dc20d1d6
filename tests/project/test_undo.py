"""The wizard is stopped at one of its steps, and `--undo` puts back files, install and state."""

import itertools
import sys

import pytest

from tests.support.running import assistant, exported, import_state, run, state_of
from tests.support.wizard import project_files

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it sends itself POSIX signals")

# Runs the wizard, and sends it a signal at the step with this number, or with these first words.
STOPPED = """
import signal, sys, threading
from assistant.cli.app import main
from assistant.cli.terminal import Terminal

name, where, steps = sys.argv.pop(1), sys.argv.pop(1), []

def progress(self, message):
    if steps[-1:] != [step := message.partition(":")[0]]:
        steps.append(step)
        if where == str(len(steps)) or step.startswith(where):
            print("Stopped at", step, file=sys.stderr, flush=True)
            signal.pthread_kill(threading.main_thread().ident, signal.Signals[name])

Terminal.progress = progress
main()
"""
INSTALLED = "from importlib.metadata import version; print(version('pulumi-cloudflare'))"


def stopped(sandbox, name, where):
    wizard = ["upgrade", "cloudflare@4.15.0", "--yes"]
    ran = run(sandbox, [sys.executable, "-c", STOPPED, name, where, *wizard])
    assert "Traceback" not in ran.stderr, ran.stderr
    return ran


def everything(sandbox):
    installed = run(sandbox, ["venv/bin/python", "-c", INSTALLED], 0).stdout
    return project_files(sandbox), installed, state_of(sandbox).resources


@pytest.mark.exhaustive
def test_a_kill_between_the_pin_and_the_install(unbumped):
    before = everything(unbumped)
    assert stopped(unbumped, "SIGKILL", "Running").code == -9
    assert "4.15.0" in (unbumped.project / "requirements.txt").read_text()
    assistant(unbumped, "upgrade", "--undo", code=1)
    assert "4.15.0" in (unbumped.project / "requirements.txt").read_text()
    assistant(unbumped, "upgrade", "--undo", "--yes", code=0)
    assert everything(unbumped) == before


def test_a_repair_is_undone_and_the_users_own_edit_is_kept(unbumped):
    before = everything(unbumped)
    assistant(unbumped, "upgrade", "cloudflare@4.15.0", "--yes", code=0)
    with (unbumped.project / "requirements.txt").open("a") as file:
        file.write("# mine\n")
    assistant(unbumped, "upgrade", "--undo", "--yes", code=0)
    assert everything(unbumped) == before
    (kept,) = unbumped.home.glob("assistant/backups/dns/upgrades.*/*/edited/requirements.txt")
    assert kept.read_text().endswith("# mine\n")


@pytest.mark.exhaustive
def test_a_later_write_to_state_stops_the_undo(bumped):
    assistant(bumped, "upgrade", "--yes", code=0)
    state = state_of(bumped)
    import_state(bumped, state.with_resources(state.resources[:-1]))
    later = exported(bumped)
    assert "changed after its repair" in assistant(bumped, "upgrade", "--undo", "-y", code=1).stderr
    assert exported(bumped) == later


@pytest.mark.exhaustive
def test_ctrl_c_at_every_step(unbumped):
    before = everything(unbumped)
    for number in itertools.count(1):
        ran = stopped(unbumped, "SIGINT", number)
        print(ran.code, *(line for line in ran.stderr.splitlines() if "Stopped at" in line))
        assert ran.code == (1 if "Stopped at" in ran.stderr else 0), ran.output
        assistant(unbumped, "upgrade", "--undo", "--yes", code=0)
        assert everything(unbumped) == before
        if ran.code == 0:
            break
    assert number > 10
