"""A destination that never finishes its answer holds up neither the job nor the others."""

import json
import socket
import subprocess
import sys
import threading
from contextlib import closing, contextmanager, suppress

from assistant.model.report import DriftSummary, Report, StackReport
from tests.support.drifting import findings, gone, stored
from tests.support.fleet import Receiver

WITH_SHORT_DEADLINE = """
from assistant.cli.app import main
from assistant.drift import notifier

notifier._DELIVERY_SECONDS = 3
main()
"""


@contextmanager
def dripping_server():
    """The Apprise URL of a server that answers with one byte at a time, for ever."""
    stop = threading.Event()

    def drip():
        with suppress(OSError), server.accept()[0] as client:
            client.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 1000000\r\n\r\n")
            while not stop.wait(0.2):
                client.sendall(b".")

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=drip, daemon=True).start()
        try:
            yield f"json://127.0.0.1:{server.getsockname()[1]}/h00k-canary"
        finally:
            stop.set()


def test_a_destination_that_drips_its_answer_is_given_up(tmp_path):
    found = tuple(findings(gone(stored("Box", "one", {}))).values())
    stack = StackReport(stack="prod", complete=True, findings=found, drift=DriftSummary())
    report, record = tmp_path / "report.json", tmp_path / "record.json"
    report.write_text(Report(stacks=(stack,)).model_dump_json())
    with dripping_server() as slow, closing(Receiver()) as receiver:
        flags = ["--announce", "--record", record, "--notify", slow, "--notify", receiver.url]
        ran = subprocess.run(
            [sys.executable, "-c", WITH_SHORT_DEADLINE, "report", report, *flags],
            cwd=tmp_path,
            capture_output=True,
            text=True,
            timeout=120,
            check=False,
        )
        assert [message["title"] for message in receiver.take()] == ["Drift found: 1 new finding"]
    assert (ran.returncode, "number 1 (no answer in 3 seconds)" in ran.stderr) == (1, True)
    assert "canary" not in ran.stdout + ran.stderr
    assert json.loads(record.read_text())["known"] == {}
