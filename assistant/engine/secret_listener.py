"""Reads the secrets of a preview, which its events mask.

With PULUMI_DEBUG_GRPC the CLI logs its calls to and from the program and the plugins, with their
secrets in the clear. The log is a named pipe, so nothing reaches the disk. Unlike a saved plan,
it is also written when the preview fails.
"""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Final

from assistant.model.failures import is_about_a_resource
from assistant.model.preview import Preview
from assistant.model.provider_config import BOOKKEEPING
from assistant.model.redaction import Redactor
from assistant.model.urn import STACK_TYPE, Urn, is_default_provider, package_of
from assistant.model.values import (
    SECRET_SIGNATURE,
    SIGNATURE,
    UNKNOWN,
    Properties,
    Secret,
    Value,
    has_masked,
    is_masked,
    is_object,
    opened,
    revealed,
)

VARIABLE: Final = "PULUMI_DEBUG_GRPC"

_METHOD: Final = re.compile(
    r'\{"method":"/pulumirpc\.(?:ResourceMonitor/(\w+)|LanguageRuntime/(Run)'
    r'|ResourceProvider/(Check|CheckConfig|Diff))"'
)
_OUTPUT_SIGNATURE: Final = "d0e6a833031e9bbcd3f4e8bde6ca49a4"
_TYPED_UNKNOWNS: Final = frozenset(
    {
        "1c4a061d-8072-4f0a-a4cb-0ff528b18fe7",
        "3eeb2bf0-c639-47a8-9e75-3b44932eb421",
        "6a19a0b0-7e62-4c92-b797-7f8e31da9cc2",
        "030794c1-ac77-496b-92df-f27374a8bd58",
        "e48ece36-62e2-4504-bad9-02848725956a",
        "dd056dcd-154b-4c76-9bd3-c8f88648b5ff",
    }
)
"""Go programs send another placeholder for each type of unknown value."""


@dataclass(frozen=True)
class DiffRequest:
    """What the engine gave a plugin to compare with a stored resource."""

    inputs: Properties = field(repr=False)
    """The program's, after transforms and the plugin's Check, with secrets in the clear."""
    ignore_changes: tuple[str, ...]


class SecretListener:
    """Takes the log line by line, and teaches the redactor each secret in it."""

    def __init__(self, redactor: Redactor, *, keeps_diffs: bool = False) -> None:
        self._redactor = redactor
        self._keeps_diffs = keeps_diffs
        self.diff_requests: dict[str, DiffRequest] = {}
        """By URN. Empty without `keeps_diffs`."""
        self._registered: set[tuple[str, str]] = set()
        self._stack_outputs: dict[str, Properties] = {}
        self._provider_configs: dict[str, Properties] = {}
        self._config: Properties = {}
        self._checks: list[str] = []

    def add(self, line: str) -> None:
        # The CLI blocks if the reading stops. What a lost line held simply stays masked.
        with suppress(Exception):
            method = _METHOD.match(line)
            if method and method[3] == "Check":
                self._checks.append(line)  # Only a failure needs them.
            elif method and (self._keeps_diffs or method[3] != "Diff"):
                call = json.loads(line)
                request, response = call.get("request") or {}, call.get("response") or {}
                self._add_call(method[1] or method[2] or method[3], request, response)

    def _add_call(self, name: str, request: Mapping[str, Any], response: Mapping[str, Any]) -> None:
        if name == "Run":
            self._config = dict(request.get("config") or {})
            secret = [Secret(self._config[key]) for key in request.get("configSecretKeys") or ()]
            self._redactor.learn([*secret, _decoded(request.get("configPropertyMap"))])
        elif name == "Diff":
            ignored = tuple(request.get("ignoreChanges") or ())
            self.diff_requests[request["urn"]] = DiffRequest(_decoded(request["news"]), ignored)
        elif name == "CheckConfig":
            config = {**request.get("news", {}), **response.get("inputs", {})}
            self._provider_configs[request["urn"]] = _decoded(config)
        elif name in ("RegisterResource", "ReadResource"):
            self._redactor.learn([_decoded([request.get("object"), request.get("properties")])])
            self._registered.add((request["type"], request["name"]))
        else:
            sent = _decoded(request)
            self._redactor.learn([sent, _decoded(response)])
            if name == "RegisterResourceOutputs" and Urn.parse(sent["urn"]).type == STACK_TYPE:
                self._stack_outputs[sent["urn"]] = sent.get("outputs") or {}

    def unmasked(self, preview: Preview) -> Preview:
        """The preview, with the secrets of stack outputs and provider config decrypted."""
        outputs = preview.stack_outputs
        for urn in self._stack_outputs.keys() & preview.steps.keys() if outputs else ():
            outputs = _unmasked(outputs, self._stack_outputs[urn])
        preview = _with_provider_configs(preview, dict(self._provider_configs))
        return replace(with_config(preview, self._config), stack_outputs=outputs)

    def learn_from_failures(self, preview: Preview) -> tuple[str, ...]:
        """Learns the inputs of failing resources. Returns the URNs of those that were not logged.

        An older CLI logs a registration only once it succeeds. It does log the plugin's Check,
        where secrets may be unmarked, so every new value there counts as one.
        """
        unseen = {
            failure.urn
            for failure in filter(is_about_a_resource, preview.failures)
            for urn in [Urn.parse(failure.urn)]
            # A default provider has only the stack's config.
            if (urn.type, urn.name) not in self._registered and not is_default_provider(failure.urn)
        }
        sent = dict(self._provider_configs)
        for line in self._checks if unseen else ():
            with suppress(ValueError, KeyError):
                request = json.loads(line)["request"]
                sent[request["urn"]] = _decoded(request.get("news"))
        self._redactor.learn_unmarked([sent[urn] for urn in unseen & sent.keys()])
        return tuple(unseen - sent.keys())


def with_config(preview: Preview, config: Properties) -> Preview:
    """The preview, with decrypted values for masked config, in default providers too."""
    if not (preview.config and has_masked(dict(preview.config))):
        return preview
    by_provider = {
        urn: {key.removeprefix(f"{package_of(step.type)}:"): v for key, v in config.items()}
        for urn, step in preview.steps.items()
        if is_default_provider(urn)
    }
    preview = _with_provider_configs(preview, by_provider)
    return replace(preview, config=_unmasked(dict(preview.config or {}), config))


def _with_provider_configs(preview: Preview, configs: Mapping[str, Properties]) -> Preview:
    steps = {}
    for urn, config in configs.items():
        if (step := preview.steps.get(urn)) and step.new and has_masked(step.inputs):
            settings = {key: value for key, value in config.items() if key not in BOOKKEEPING}
            new = replace(step.new, inputs=_unmasked(step.inputs, settings))
            steps[urn] = replace(step, new=new)
    return replace(preview, steps={**preview.steps, **steps}) if steps else preview


def _unmasked(shown: Value, actual: Value) -> Value:
    """`shown`, with each masked part taken from `actual` and marked as secret."""
    if is_masked(shown):
        return Secret(revealed(actual))
    actual = opened(actual)
    if is_object(shown) and is_object(actual):
        return {k: _unmasked(v, actual[k]) if k in actual else v for k, v in shown.items()}
    if isinstance(shown, list) and isinstance(actual, list) and len(shown) == len(actual):
        return list(map(_unmasked, shown, actual))
    return shown


def _decoded(raw: Any) -> Value:
    """A value as the provider protocol writes it, with its secrets marked."""
    if isinstance(raw, list):
        return [_decoded(item) for item in raw]
    if not isinstance(raw, dict):
        return UNKNOWN if raw in _TYPED_UNKNOWNS else raw
    if raw.get(SIGNATURE) == SECRET_SIGNATURE:
        return Secret(_decoded(raw.get("value")))
    if raw.get(SIGNATURE) == _OUTPUT_SIGNATURE:
        value = _decoded(raw.get("value", UNKNOWN))
        return Secret(value) if raw.get("secret") else value
    return {key: _decoded(item) for key, item in raw.items()}
