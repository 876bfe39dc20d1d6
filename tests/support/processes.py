"""Waits for processes that a test does not own."""

import time

import psutil
import pytest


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
