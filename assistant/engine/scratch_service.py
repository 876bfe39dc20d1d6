"""A backend on loopback that holds one stack in memory, and can only preview it.

It speaks the part of the service's protocol that a preview uses. A file backend cannot stand in for
a service: it has no organization, so it takes no reference to a stack in one, and it has no ESC.
"""

import base64
import gzip
import json
import re
import secrets
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Final
from urllib.parse import unquote, urlsplit

from assistant.model.errors import AssistantError
from assistant.model.state import State
from assistant.model.urn import STACK_TYPE
from assistant.model.values import Properties, Secret, Value
from assistant.system.loopback import LoopbackServer, Request

_STACK: Final = re.compile(r"/api/stacks/([^/]+/[^/]+/[^/]+)(?:/(.*))?")
_ENVIRONMENT: Final = re.compile(r"/api/(?:esc|preview)/environments/[^/]+/yaml/open(/.+)?")
_PREVIEW: Final = re.compile(r"(?:preview|update)/copy(?:/(events/batch|complete|renew_lease))?")
_NEWEST_DEPLOYMENT: Final = 4


class ScratchService:
    def __init__(self, full_name: str, referenced: Callable[[str], State]) -> None:
        """`referenced` gives another stack's decrypted state, by its full name."""
        self.token = secrets.token_urlsafe(32)
        self.state = State()
        self.environment: Properties = {}
        """What any ESC environment opens to."""
        self._name = full_name
        self._referenced = referenced
        self._outputs: dict[str, State] = {}
        self._plaintexts: dict[str, str] = {}
        self._server = LoopbackServer(self._respond)
        self.url = f"http://{self._server.host}"

    def close(self) -> None:
        self._server.close()

    def _respond(self, request: Request) -> None:
        given = request.headers.get("Authorization", "").rpartition(" ")[2]
        if not secrets.compare_digest(given.encode(), self.token.encode()):
            request.send_error(401)
            return
        raw = request.read_body()
        is_compressed = request.headers.get("Content-Encoding") == "gzip"
        answer = self.answer(
            request.command,
            urlsplit(request.path).path,
            lambda: json.loads(gzip.decompress(raw) if is_compressed else raw),
        )
        if answer is None:
            request.send_json(404, {"code": 404, "message": "Not found"})
        else:
            request.send_json(200, answer)

    def answer(self, method: str, path: str, body: Callable[[], Any]) -> Any:
        """The JSON answer to a request, or None for a 404. Every request to write gets None."""
        organization = self._name.partition("/")[0]
        if match := _STACK.fullmatch(path):
            return self._about_stack(unquote(match[1]), method, match[2] or "", body)
        if match := _ENVIRONMENT.fullmatch(path):
            return {"properties": _esc(self.environment)["value"]} if match[1] else {"id": "copy"}
        return {
            "/api/user": {"githubLogin": organization, "organizations": []},
            "/api/user/organizations/default": {"gitHubLogin": organization},
            "/api/capabilities": {"capabilities": _CAPABILITIES},
        }.get(path)

    def _about_stack(self, name: str, method: str, action: str, body: Callable[[], Any]) -> Any:
        if method == "GET" and action in ("", "export"):
            state = self.state if name == self._name else self._outputs_of(name)
            if state is None:
                return None
            parts = dict(zip(("orgName", "projectName", "stackName"), name.split("/"), strict=True))
            return self._export(state) if action else parts
        if method != "POST" or name != self._name:
            return None
        if action == "preview":
            return {"updateID": "copy"}
        if _PREVIEW.fullmatch(action):
            return {"token": self.token}
        return self._crypt(action, body) if action.endswith("crypt") else None

    def _crypt(self, action: str, body: Callable[[], Any]) -> Any:
        """Encrypts or decrypts. A ciphertext is a random name for a plaintext kept in memory."""
        request, plaintexts = body(), self._plaintexts

        def sealed(plaintext: str) -> str:
            plaintexts[name := base64.b64encode(secrets.token_bytes(18)).decode()] = plaintext
            return name

        if action == "encrypt":
            return {"ciphertext": sealed(request["plaintext"])}
        if action == "batch-encrypt":
            return {"ciphertexts": list(map(sealed, request["plaintexts"]))}
        if action == "decrypt":
            return {"plaintext": plaintexts[request["ciphertext"]]}
        return {"plaintexts": {name: plaintexts[name] for name in request["ciphertexts"] or ()}}

    def _outputs_of(self, name: str) -> State | None:
        if name not in self._outputs:
            with suppress(AssistantError):  # The preview then fails, as it would on the stack.
                state = self._referenced(name)
                roots = (e for e in state.resources if e.type == STACK_TYPE and not e.parent)
                self._outputs[name] = state.with_resources(roots)
        return self._outputs.get(name)

    def _export(self, state: State) -> dict[str, Any]:
        owner, project, stack = self._name.split("/")
        key = {"url": self.url, "owner": owner, "project": project, "stack": stack}
        document = {"version": 3, **state.to_export()}
        document["deployment"]["secrets_providers"] = {"type": "service", "state": key}
        return document


_CAPABILITIES: Final = [
    {"capability": "batch-encrypt"},
    {
        "capability": "deployment-schema-version",
        "version": 1,
        "configuration": {"version": _NEWEST_DEPLOYMENT},
    },
]


def _esc(value: Value) -> dict[str, Any]:
    if isinstance(value, Secret):
        return {**_esc(value.value), "secret": True}
    if isinstance(value, dict):
        return {"value": {key: _esc(item) for key, item in value.items()}}
    return {"value": list(map(_esc, value)) if isinstance(value, list) else value}
