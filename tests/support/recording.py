"""Records a real plugin's answers once, so that tests can replay them where it is not installed.

A recording has one line for each distinct answer, with the digests of the requests that got it.
"""

import hashlib
import json
from collections import defaultdict

import pytest

from assistant.model.evidence import Answer, Reading
from assistant.model.values import decode, encode


class Recording:
    def __init__(self, file):
        self.file = file
        lines = file.read_text().splitlines() if file.exists() else ()
        self._stored = {
            digest: entry["answer"]
            for entry in map(json.loads, lines)
            for digest in entry["requests"].split()
        }
        self._used = {}

    def answer(self, request, ask=None):
        """The answer to this request. A new one is put to `ask`, and fails the test without it."""
        text = json.dumps(request, sort_keys=True)
        digest = hashlib.sha256(text.encode()).hexdigest()[:12]
        if digest not in self._stored:
            if ask is None:
                pytest.fail(
                    f"{self.file.name} has no answer to this request. If the tool is right to "
                    f"send it, install the real plugin and run `make record`.\n{text}"
                )
            self._stored[digest] = json.loads(json.dumps(ask()))
        self._used[digest] = self._stored[digest]
        return self._used[digest]

    def save(self):
        """Writes the answers that were used, and drops the rest."""
        requests = defaultdict(list)
        for digest, answer in sorted(self._used.items()):
            requests[json.dumps(answer, sort_keys=True, separators=(",", ":"))].append(digest)
        lines = (
            f'{{"answer":{answer},"requests":"{" ".join(digests)}"}}\n'
            for answer, digests in sorted(requests.items())
        )
        self.file.parent.mkdir(parents=True, exist_ok=True)
        self.file.write_text("".join(lines))


class RecordedPlugin:
    """Answers from a recording, and adds the plugin's API calls to `api.requests` as it made them.

    With `start`, which gives the real plugin, it also records the answers that are missing.
    """

    def __init__(self, recording, api, start=None):
        self._recording, self._api, self._start = recording, api, start

    def ask(self, resource, inputs):
        return self._answer("ask", resource, inputs)

    def diff(self, resource, inputs):
        return self._answer("diff", resource, inputs)

    def read(self, resource):
        def ask(plugin):
            found = plugin.read(resource)
            values = {"outputs": found.outputs, "inputs": found.inputs}
            return {"id": found.id, "error": found.error, **encode(values)}

        # What a Read returns depends on what the API holds.
        found = self._replay("read", resource, self._api.records, ask)
        return Reading(
            found["id"], decode(found["outputs"]), decode(found["inputs"]), found["error"]
        )

    def _answer(self, method, resource, inputs):
        def ask(plugin):
            answer = getattr(plugin, method)(resource, inputs)
            assert not answer.unanswered, answer.error
            return {
                "changes": sorted(answer.changes.items(), key=repr),
                "error": answer.error,
                "rejected": answer.rejected_inputs,
                # Check mostly returns what it was given, which would triple the file's size.
                "checked": "as given" if answer.checked == inputs else encode(answer.checked),
            }

        found = self._replay(method, resource, encode(inputs), ask)
        checked = inputs if found["checked"] == "as given" else decode(found["checked"])
        changes = {tuple(path): replaces for path, replaces in found["changes"]}
        return Answer(changes, found["error"], found["rejected"], checked=checked)

    def _replay(self, method, resource, given, ask):
        calls, start = self._api.requests, len(self._api.requests)

        def ask_the_real_plugin():
            return ask(self._start()) | {"calls": calls[start:]}

        stored = encode([resource.inputs, resource.outputs])
        request = [method, resource.urn, resource.id, resource.ignore_changes, *stored, given]
        found = self._recording.answer(request, self._start and ask_the_real_plugin)
        calls[start:] = map(tuple, found["calls"])
        return found
