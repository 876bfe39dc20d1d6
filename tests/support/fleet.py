"""Small stacks on cloudflare 4.15.0, and a loopback receiver for notifications."""

import json
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from assistant.demo import zone
from assistant.model.values import META


def add_stack(sandbox, name, version="4.15.0"):
    """Two records, made without the engine. Returns them as the API holds them."""
    (root, provider, *records), live = zone.deployed_by_3_6_0(name, 8, "unused")
    config = {"version": version}
    urn = provider.urn.replace("3_6_0", version.replace(".", "_"))
    provider = replace(provider, urn=urn, inputs=config, outputs=config)
    entries, own = [root, provider], []
    for entry, record in zip(records[:2], live, strict=False):
        record_id = f"{name.encode().hex()}{record['id']}"[:32]
        own.append(record | {"id": record_id})
        sandbox.api.records[record_id] = own[-1]
        outputs = entry.outputs | {"id": record_id, "data": None, META: zone.meta(2)}
        entry = replace(entry, outputs=outputs)
        entries.append(entry.with_fields(id=record_id, provider=provider.reference))
    sandbox.create_stack(name, entries)
    return own


def lock(sandbox, stack):
    """What a running update leaves on a file backend."""
    folder = sandbox.folder / "backend/.pulumi/locks/organization/dns" / stack
    folder.mkdir(parents=True, exist_ok=True)
    holder = {"pid": 1, "username": "ci", "hostname": "ci", "timestamp": "2024-01-01T00:00:00Z"}
    (folder / "held.json").write_text(json.dumps(holder))


class Receiver(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.status = 200
        self.url = f"json://127.0.0.1:{self.server_address[1]}/h00k-canary"
        self._messages = []
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def take(self):
        """The messages that were accepted since the last call."""
        taken, self._messages = self._messages, []
        return taken

    def close(self):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.server.status == 200:
            self.server._messages.append(message)
        self.send_response(self.server.status)
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, *arguments):
        pass
