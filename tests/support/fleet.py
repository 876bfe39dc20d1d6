"""Small stacks on cloudflare 4.15.0, and a loopback receiver for notifications."""

import json
from dataclasses import replace

from assistant.demo import zone
from assistant.model.values import META
from assistant.system.loopback import LoopbackServer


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


class Receiver(LoopbackServer):
    def __init__(self):
        super().__init__(self._receive)
        self.status = 200
        self.url = f"json://{self.host}/h00k-canary"
        self._messages = []

    def take(self):
        """The messages that were accepted since the last call."""
        taken, self._messages = self._messages, []
        return taken

    def _receive(self, request):
        message = json.loads(request.read_body())
        if self.status == 200:
            self._messages.append(message)
        request.send_json(self.status, {})
