"""Helpers for tests that a process ends when it should."""

import time
from contextlib import contextmanager

import psutil
import pytest

from assistant.system.children import start_apart


def wait_until(condition):
    for _ in range(400):
        if condition():
            return
        time.sleep(0.1)
    pytest.fail("it never happened")


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@contextmanager
def stopped_while_starting(monkeypatch, module, word):
    """Ctrl-C comes as `module` starts a command with `word` in it. That process must then end."""
    started = []

    def start(command, **options):
        if word not in command:
            return start_apart(command, **options)
        started.append(start_apart(["sleep", "600"], env=options["env"]))
        raise KeyboardInterrupt

    monkeypatch.setattr(module, "start_apart", start)
    try:
        with pytest.raises(KeyboardInterrupt):
            yield
        (process,) = started
        wait_until(lambda: process.poll() is not None)
    finally:
        for process in started:
            process.kill()
            process.wait()
