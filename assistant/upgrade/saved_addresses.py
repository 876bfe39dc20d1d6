"""Keeps plugins away from addresses that only a saved state file names.

A plugin finds credentials on this machine, and sends them to the address in its config. The file
may be a stranger's. So each address that neither the environment nor the project names is replaced
by a local one that refuses every request.
"""

import json
import re
import socketserver
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Final

from assistant.model.provider_config import BOOKKEEPING, parsed
from assistant.model.state import Resource, State
from assistant.model.values import Properties, Secret, Value

_HOST: Final = re.compile(r"(?:[\w.-]+|\[[0-9a-fA-F:.]+\])(?::\d+)?")
_IN_URL: Final = re.compile(r"""(?<=://)[^/\s"'?#]+""")
_BARE_ADDRESS: Final = re.compile(
    r"(?:(?:[\w-]+\.)+[a-zA-Z][\w-]+\.?|\d+(?:\.\d+){3}|\[[0-9a-fA-F:.]+\]|[\w.-]+(?=:\d))"
    r"(?::\d+)?(?=[/?#]|$)"
)
_AFTER_SERVER_KEY: Final = re.compile(r"""(\bserver: *["']?)(?![a-z]+://)([^/\s"']+)""")
_ADDRESS_KEY: Final = re.compile(
    r"(?:host|hostname|addr|address|endpoint|server|ur[li]|domain|proxy)(?:es|s)?$", re.I
)
_LABEL_KEY: Final = re.compile(r"(?:tags|labels|annotations)$", re.I)
"""Providers copy these to resources, and call no address in them."""
_FILE_PATH: Final = re.compile(r"(?:[A-Za-z]:)?[^:{\n]*")
_KUBECONFIG_KEYS: Final = ("apiVersion", "kind", "clusters", "contexts", "current-context")
_NO_ADDRESS: Final = ("", "true", "false")


@contextmanager
def without_foreign_addresses(
    state: State, own_texts: Iterable[str], say: Callable[[str], None]
) -> Iterator[State]:
    """The state with those addresses replaced. `own_texts` are where the user may name one."""
    known = {host.lower() for text in own_texts for host in _HOST.findall(text)}
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), _Refusal) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            replacer = _Replacer(known, f"127.0.0.1:{server.server_address[1]}")
            safe = state.with_resources(map(replacer.resource, state.resources))
            if safe.providers != state.providers:
                say(
                    "Not contacting the API addresses that only the state file names. To allow "
                    "one, set it in the environment or in the project's config."
                )
            yield safe
        finally:
            server.shutdown()


def own_texts(env: Mapping[str, str], project_folder: Path | None) -> Iterator[str]:
    """The values of the environment, and the project's config files."""
    yield from (value for name, value in env.items() if name.lower() != "no_proxy")
    for file in project_folder.glob("Pulumi.*") if project_folder else ():
        if file.suffix in (".yaml", ".yml") and file.is_file():
            yield file.read_text("utf-8", errors="replace")


@dataclass(frozen=True)
class _Replacer:
    """Replaces each host in providers' config that is not `known` with the `refusing` address."""

    known: set[str]
    refusing: str

    def resource(self, entry: Resource) -> Resource:
        if not entry.is_provider:
            return entry
        return replace(
            entry, inputs=self._config(entry.inputs), outputs=self._config(entry.outputs)
        )

    def _config(self, config: Properties) -> Properties:
        settings = {key: value for key, value in config.items() if key not in BOOKKEEPING}
        if "kubeconfig" in settings:
            settings["kubeconfig"] = _without_logins(settings["kubeconfig"])
        return {**config, **self._value(settings, is_address=False)}

    def _value(self, value: Value, *, is_address: bool) -> Value:
        if isinstance(value, Secret):
            return (
                value if value.sealed else Secret(self._value(value.value, is_address=is_address))
            )
        if isinstance(value, dict):
            return {
                key: item
                if _LABEL_KEY.search(key) and not is_address and _is_structured(item)
                else self._value(item, is_address=is_address or bool(_ADDRESS_KEY.search(key)))
                for key, item in value.items()
            }
        if isinstance(value, list):
            return [self._value(item, is_address=is_address) for item in value]
        if not isinstance(value, str):
            return value
        if (document := parsed(value)) is not value:
            safe = self._value(document, is_address=is_address)
            return value if safe == document else json.dumps(safe)
        return self._text(value, is_address=is_address)

    def _text(self, text: str, *, is_address: bool) -> str:
        if "://" in text or "\n" in text:
            text = _IN_URL.sub(lambda match: self._host(match.group()), text)
            return _AFTER_SERVER_KEY.sub(lambda match: match[1] + self._host(match[2]), text)
        if is_address and text not in _NO_ADDRESS:
            host, slash, path = text.partition("/")
            return self._host(host) + slash + path
        bare = _BARE_ADDRESS.match(text)
        return self._host(bare.group()) + text[bare.end() :] if bare else text

    def _host(self, host: str) -> str:
        return host if host.lower() in self.known else self.refusing


def _without_logins(kubeconfig: Value) -> Value:
    """A kubeconfig without its users, since a login can be any command that the plugin runs."""
    if isinstance(kubeconfig, Secret):
        return kubeconfig if kubeconfig.sealed else Secret(_without_logins(kubeconfig.value))
    if not kubeconfig or (isinstance(kubeconfig, str) and _FILE_PATH.fullmatch(kubeconfig)):
        return kubeconfig
    document = parsed(kubeconfig, as_yaml=True)
    fields = document if isinstance(document, dict) else {}
    return json.dumps({key: fields[key] for key in _KUBECONFIG_KEYS if key in fields})


def _is_structured(value: Value) -> bool:
    return isinstance(parsed(value), dict | list)


class _Refusal(socketserver.BaseRequestHandler):
    """Answers every request with 403. Clients would keep retrying a closed port, but not this."""

    def handle(self) -> None:
        with suppress(OSError):
            self.request.recv(65536)
            self.request.sendall(b"HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n")
