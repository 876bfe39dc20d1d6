"""Pulumi Cloud on loopback, as far as the CLI uses it. It is written from the CLI's client.

It shows what the real CLI does with such answers, and nothing about the real service.
"""

import base64
import gzip
import json
import logging
import threading
import time
import uuid
from dataclasses import dataclass, field

import yaml
from cryptography.fernet import Fernet
from flask import Flask, abort, jsonify, request
from werkzeug.exceptions import HTTPException
from werkzeug.serving import make_server

ORGANIZATION, USER, TOKEN = "acme", "ada", "pul-t0ken"
_STACK = "/api/stacks/<org>/<project>/<name>"
_UPDATE = _STACK + "/<any(update, preview, refresh, destroy):kind>/<update_id>"
_ESC = "/api/<any(esc, preview):api>/environments/<org>"


def secret(value):
    """A secret in an environment's values."""
    return {"fn::secret": value}


@dataclass
class StoredStack:
    deployment: dict
    history: list = field(default_factory=list)
    """Oldest first. An entry's `version` is its place, from 1."""
    exports: list = field(default_factory=list)
    """The deployment after each entry."""
    extra: dict = field(default_factory=dict)
    """More of the answer about the stack, such as `config` or `managedEnvironment`."""

    @property
    def running(self):
        return bool(self.history) and self.history[-1]["result"] == "in-progress"

    def begin(self, kind):
        if self.running:
            abort(409, "Another update is currently in progress.")
        entry = {"kind": kind, "version": len(self.history) + 1, "result": "in-progress"}
        self.history.append(entry | {"startTime": int(time.time()), "config": {}})

    def end(self, deployment=None, result="succeeded"):
        self.deployment = deployment or self.deployment
        self.history[-1] |= {"result": result, "endTime": int(time.time())}
        self.exports.append(self.deployment)


class Service:
    def __init__(self):
        self.stacks, self.environments, self.policies = {}, {}, []
        self.token = TOKEN
        self.hooks = []
        """Each is called with a request's method and path. It may abort, or act first."""
        self._updates, self._opened = {}, {}
        self._cipher = Fernet(Fernet.generate_key())
        app = Flask(__name__)
        app.before_request(self._admit)
        app.register_error_handler(
            HTTPException, lambda e: (jsonify(code=e.code, message=e.description), e.code)
        )
        for method, path, view in self._routes():
            app.add_url_rule(path, method + path, view, methods=[method])
        logging.getLogger("werkzeug").setLevel(logging.ERROR)
        self._server = make_server("127.0.0.1", 0, app, threaded=True)
        self.url = f"http://127.0.0.1:{self._server.port}"
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def close(self):
        self._server.shutdown()

    def serve(self, sandbox):
        """Call it before the first stack is created."""
        sandbox.env |= {"PULUMI_BACKEND_URL": self.url, "PULUMI_ACCESS_TOKEN": TOKEN}
        # Without a login, the CLI would turn to the real service.
        sandbox.env |= {"PULUMI_API": self.url, "PULUMI_CONFIG_PASSPHRASE": ""}

    def stack(self, org, project, name, **_):
        return self.stacks.get(f"{org}/{project}/{name}") or abort(404, "Stack not found")

    def once(self, method, ending, action):
        """Run the action at the next such request, before it is answered."""

        def hook(seen_method, path):
            if seen_method == method and path.endswith(ending):
                self.hooks.remove(hook)
                action()

        self.hooks.append(hook)

    def _routes(self):
        organizations = [{"githubLogin": name} for name in (ORGANIZATION, USER)]
        return [
            ("GET", "/api/user", lambda: {"githubLogin": USER, "organizations": organizations}),
            ("GET", "/api/capabilities", lambda: {"capabilities": []}),
            ("GET", "/api/user/organizations/default", lambda: {"gitHubLogin": USER}),
            ("GET", "/api/user/stacks", self._list),
            ("HEAD", "/api/stacks/<org>/<project>", lambda **_: {}),
            ("POST", "/api/stacks/<org>/<project>", self._create),
            ("GET", _STACK, self._describe),
            ("GET", _STACK + "/export", self._export),
            ("GET", _STACK + "/export/<int:version>", self._export),
            ("POST", _STACK + "/import", self._import),
            ("GET", _STACK + "/updates", self._history),
            ("POST", _STACK + "/<any(update, preview, refresh, destroy):kind>", self._register),
            ("POST", _UPDATE, self._start),
            ("GET", _UPDATE, lambda **_: {"status": "succeeded"}),
            ("POST", _UPDATE + "/events/batch", lambda **_: {}),
            ("POST", _UPDATE + "/renew_lease", lambda update_id, **_: {"token": update_id}),
            ("PATCH", _UPDATE + "/checkpoint", self._checkpoint),
            ("POST", _UPDATE + "/complete", self._complete),
            ("POST", _STACK + "/encrypt", self._encrypt),
            ("POST", _STACK + "/decrypt", self._decrypt),
            ("POST", _STACK + "/batch-decrypt", self._decrypt_many),
            ("POST", _STACK + "/decrypt/<event>", lambda **_: {}),
            ("POST", _ESC + "/yaml/open", self._open_definition),
            ("POST", _ESC + "/yaml/check", lambda **_: self._evaluated(_definition())),
            ("GET", _ESC + "/<project>/<name>", self._published),
            ("POST", _ESC + "/<path:name>/open", self._open_named),
            (
                "GET",
                _ESC + "/<path:name>/open/<session>",
                lambda session, **_: self._opened[session],
            ),
        ]

    def _admit(self):
        for hook in list(self.hooks):
            hook(request.method, request.path)
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        leased = scheme == "update-token" and token == (request.view_args or {}).get("update_id")
        if not leased and token != self.token:
            abort(401, "Unauthorized: No credentials provided or are invalid.")

    def _list(self):
        names = (name.split("/") for name in self.stacks)
        stacks = [{"orgName": o, "projectName": p, "stackName": s} for o, p, s in names]
        return {
            "stacks": [s for s in stacks if request.args.get("project") in (None, s["projectName"])]
        }

    def _create(self, org, project):
        body = request_body()
        name = body["stackName"]
        if f"{org}/{project}/{name}" in self.stacks:
            abort(409, "Stack already exists")
        key = {"url": self.url, "owner": org, "project": project, "stack": name}
        given = (body.get("state") or {}).get("deployment")
        own = {"secrets_providers": {"type": "service", "state": key}}
        self.stacks[f"{org}/{project}/{name}"] = StoredStack(own | (given or {}))
        return {}

    def _describe(self, org, project, name):
        stack = self.stack(org, project, name)
        names = {"orgName": org, "projectName": project, "stackName": name}
        busy = {"currentOperation": {"kind": "update", "author": USER}} if stack.running else {}
        return names | {"version": len(stack.history)} | busy | stack.extra

    def _export(self, version=None, **name):
        stack = self.stack(**name)
        return {
            "version": 3,
            "deployment": stack.exports[version - 1] if version else stack.deployment,
        }

    def _import(self, **name):
        stack = self.stack(**name)
        stack.begin("import")
        stack.end(request_body()["deployment"])
        return {"updateId": uuid.uuid4().hex}

    def _history(self, **name):
        entries = self.stack(**name).history[::-1]
        size, page = (request.args.get(key, 0, int) for key in ("pageSize", "page"))
        return {"updates": entries[(page - 1) * size : page * size] if page else entries}

    def _register(self, kind, **name):
        is_preview = kind == "preview" or request_body()["options"].get("dryRun")
        if not is_preview:
            self.stack(**name).begin(kind)
        self._updates[update_id := uuid.uuid4().hex] = not is_preview
        return {"updateID": update_id, "requiredPolicies": self.policies}

    def _start(self, update_id, **name):
        return {"version": len(self.stack(**name).history), "token": update_id}

    def _checkpoint(self, update_id, **name):
        if not self._updates[update_id]:
            abort(400, "A preview has no checkpoint")
        self.stack(**name).deployment = request_body()["deployment"]
        return {}

    def _complete(self, update_id, **name):
        if self._updates.pop(update_id):
            self.stack(**name).end(result=request_body()["status"])
        return {}

    def _encrypt(self, org, project, name):
        bound = f"{org}/{project}/{name} {request_body()['plaintext']}"
        return {"ciphertext": base64.b64encode(self._cipher.encrypt(bound.encode())).decode()}

    def _plaintext(self, ciphertext, org, project, name):
        owner, _, text = self._cipher.decrypt(base64.b64decode(ciphertext)).decode().partition(" ")
        return (
            text
            if owner == f"{org}/{project}/{name}"
            else abort(400, "Message authentication failed")
        )

    def _decrypt(self, **name):
        return {"plaintext": self._plaintext(request_body()["ciphertext"], **name)}

    def _decrypt_many(self, **name):
        return {
            "plaintexts": {
                c: self._plaintext(c, **name) for c in request_body()["ciphertexts"] or ()
            }
        }

    def _published(self, project, name, **_):
        text = yaml.safe_dump(self.environments[f"{project}/{name}"])
        return text, {"ETag": "1", "Pulumi-ESC-Revision": "1"}

    def _open_definition(self, **_):
        return self._open(_definition())

    def _open_named(self, name, **_):
        name = name.partition("/versions/")[0]
        return self._open(self.environments.get(name) or abort(404, "Environment not found"))

    def _open(self, definition):
        self._opened[session := uuid.uuid4().hex] = self._evaluated(definition)
        return {"id": session}

    def _evaluated(self, definition):
        return {"properties": _node(self._values(definition))["value"]}

    def _values(self, definition):
        values = {}
        for name in definition.get("imports") or ():
            imported = self.environments.get(name) or abort(404, "Environment not found")
            values = _merged(values, self._values(imported))
        return _merged(values, definition.get("values") or {})


def request_body():
    is_compressed = request.headers.get("Content-Encoding") == "gzip"
    return json.loads(gzip.decompress(request.data) if is_compressed else request.data)


def _definition():
    return yaml.safe_load(request.get_data())


def _merged(base, over):
    if not (isinstance(base, dict) and isinstance(over, dict)) or "fn::secret" in base | over:
        return over
    return base | {key: _merged(base.get(key), item) for key, item in over.items()}


def _node(value):
    if isinstance(value, dict) and "fn::secret" in value:
        return {"value": value["fn::secret"], "secret": True}
    if isinstance(value, dict):
        return {"value": {key: _node(item) for key, item in value.items()}}
    return {"value": list(map(_node, value)) if isinstance(value, list) else value}
