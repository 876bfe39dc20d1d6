"""One configured provider, questioned as the engine would."""

import base64
import json
import re
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any, Final

from google.protobuf.empty_pb2 import Empty
from google.protobuf.message import Message
from google.protobuf.struct_pb2 import Struct
from pulumi.runtime.proto import provider_pb2 as protocol

from assistant.model.comparison import Likeness, compare
from assistant.model.evidence import Answer, Candidate, Reading, Ternary
from assistant.model.preview import Changes, changes_of
from assistant.model.release import Release
from assistant.model.schema import PackageSchema
from assistant.model.state import Resource
from assistant.model.urn import name_of
from assistant.model.values import (
    INTERNAL,
    RESERVED,
    Properties,
    mark_secrets,
    revealed,
    scalar_to_string,
)
from assistant.plugins.connection import (
    CallError,
    Connection,
    CrashError,
    HangError,
    UnimplementedError,
)
from assistant.plugins.wire import from_struct, to_struct

_SEED: Final = bytes(32)
_MOST_HANGS: Final = 2
_RESTART_SECONDS: Final = 120.0
_UNKNOWN_KEY = re.compile("not a valid configuration key|Invalid or unknown key")
_SETTING = re.compile(r"(?i)true|false|\d{1,5}(?:\.\d+)?")
_REPLACING_KINDS: Final = (
    protocol.PropertyDiff.ADD_REPLACE,
    protocol.PropertyDiff.DELETE_REPLACE,
    protocol.PropertyDiff.UPDATE_REPLACE,
)


def parameterize(connection: Connection, release: Release) -> None:
    if release.parameterization:
        value = protocol.ParameterizeRequest.ParametersValue(
            name=release.package,
            version=release.version,
            value=base64.b64decode(release.parameterization.value),
        )
        connection.call("Parameterize", protocol.ParameterizeRequest(value=value))


def read_schema(connection: Connection, release: Release) -> PackageSchema:
    """Empty where the plugin has none. A failure raises: a schema says what is secret."""
    request = protocol.GetSchemaRequest()
    if release.parameterization:
        request.subpackage_name, request.subpackage_version = release.package, release.version
    try:
        document = json.loads(connection.call("GetSchema", request).schema or "{}")
    except UnimplementedError:
        document = {}
    except ValueError:
        document = None
    if not isinstance(document, dict):
        raise CallError("its answer is not a schema")
    return PackageSchema(document)


class Provider:
    """Safe to share between threads. The constructor raises CallError if configuring fails.

    A crash costs one restart, so that a panic on one resource does not end the run. Restarts and
    hangs are budgeted; past the budget every question goes unanswered at once.
    """

    def __init__(
        self,
        release: Release,
        entry: Resource,
        config: Properties,
        connect: Callable[[], Connection],
        *,
        lenient: bool = False,
    ) -> None:
        """With `lenient`, switches and limits that this release does not know are left out."""
        self.release = release
        self.retired: set[str] = set()
        self.solved: dict[object, dict[object, Candidate]] = {}
        """The repairs found with this plugin, by where the state came from."""
        self._lenient = lenient
        self._entry = entry
        self._config = {key: value for key, value in config.items() if key != INTERNAL}
        self._connect = connect
        self._lock = threading.RLock()
        self._last = threading.local()
        self._secrets = self._references = False
        self._hangs = 0
        self._restart_seconds = 0.0
        self._given_up: str | None = None
        self._connection = self._start()

    @property
    def untroubled(self) -> bool:
        """Whether it has never crashed or hung, and still runs."""
        return not (self._hangs or self._restart_seconds or self._given_up)

    def ask(self, resource: Resource, inputs: Properties) -> Answer:
        """Check these inputs, then diff them against the resource."""
        # Check does not see outputs, so attempts that differ only in those share one answer.
        last = getattr(self._last, "check", None)
        if last and last[0] == resource.urn and last[1] is resource.inputs and last[2] is inputs:
            return replace(self.diff(resource, last[3]), checked=last[3])
        request = protocol.CheckRequest(
            urn=resource.urn,
            type=resource.type,
            name=name_of(resource.urn),
            olds=self._struct(resource.inputs),
            news=self._struct(inputs),
            randomSeed=_SEED,
        )
        try:
            response = self._call("Check", request)
        except UnimplementedError:
            return self.diff(resource, inputs)
        except CallError as error:
            unanswered = isinstance(error, HangError)
            return Answer(error=error.text, rejected_inputs=not unanswered, unanswered=unanswered)
        if response.failures:
            return Answer(error=_failure_text(response), rejected_inputs=True)
        checked = from_struct(response.inputs) if response.HasField("inputs") else inputs
        checked = mark_secrets(checked, inputs)
        self._last.check = (resource.urn, resource.inputs, inputs, checked)
        return replace(self.diff(resource, checked), checked=checked)

    def diff(self, resource: Resource, inputs: Properties) -> Answer:
        """Diff inputs as they are, which is what a refresh does with the stored ones."""
        request = protocol.DiffRequest(
            id=resource.id,
            urn=resource.urn,
            type=resource.type,
            name=name_of(resource.urn),
            olds=self._struct(resource.outputs),
            old_inputs=self._struct(resource.inputs),
            news=self._struct(inputs),
            ignoreChanges=resource.ignore_changes,
        )
        try:
            response = self._call("Diff", request)
        except UnimplementedError:
            response = protocol.DiffResponse()
        except CallError as error:
            return Answer(error=error.text, unanswered=isinstance(error, HangError))
        return Answer(_changes(response, resource.inputs, inputs))

    def read(self, resource: Resource) -> Reading:
        """Read the live object. What is secret in state comes back secret."""
        request = protocol.ReadRequest(
            id=resource.id,
            urn=resource.urn,
            type=resource.type,
            name=name_of(resource.urn),
            properties=self._struct(resource.outputs),
            inputs=self._struct(resource.inputs),
        )
        try:
            response = self._call("Read", request)
        except CallError as error:
            return Reading(error=error.text)
        if not response.id:
            return Reading()
        outputs, inputs = from_struct(response.properties), from_struct(response.inputs)
        for stored in (resource.outputs, resource.inputs):
            outputs, inputs = mark_secrets(outputs, stored), mark_secrets(inputs, stored)
        return Reading(response.id, outputs, inputs if response.HasField("inputs") else None)

    def replaces(self, old: Resource) -> Ternary:
        """Whether the plugin would replace the old provider entry, and so all its resources."""
        stored = {key: value for key, value in old.inputs.items() if key != INTERNAL}
        request = protocol.DiffRequest(
            urn=old.urn,
            type=old.type,
            name=name_of(old.urn),
            olds=self._struct(old.outputs),
            old_inputs=self._struct(stored),
            news=self._struct({**stored, "version": self._config.get("version")}),
        )
        try:
            response = self._call("DiffConfig", request)
        except UnimplementedError:
            return Ternary.NO
        except CallError:
            return Ternary.UNKNOWN
        return Ternary.YES if response.replaces else Ternary.NO

    def close(self) -> None:
        self._given_up = "the plugin was stopped"
        self._connection.close()

    def _struct(self, properties: Properties) -> Struct:
        return to_struct(properties, secrets=self._secrets, references=self._references)

    def _start(self) -> Connection:
        connection = self._connect()
        try:
            parameterize(connection, self.release)
            self._configure(connection)
        except BaseException:
            connection.close()
            raise
        return connection

    def _configure(self, connection: Connection) -> None:
        config = revealed(self._config)
        request = protocol.CheckRequest(
            urn=self._entry.urn,
            type=self._entry.type,
            name=name_of(self._entry.urn),
            olds=Struct(),
            news=to_struct(config),
        )
        try:
            checked = connection.call("CheckConfig", request)
            if self._lenient and (retired := _retired_keys(checked, config)):
                self.retired |= retired
                self._config = {k: v for k, v in self._config.items() if k not in retired}
                self._configure(connection)
                return
            if checked.failures:
                raise CallError(_failure_text(checked))
            config = revealed(from_struct(checked.inputs)) or config
        except UnimplementedError:
            pass
        variables = {
            f"{self.release.package}:config:{key}": (
                json.dumps(value) if isinstance(value, dict | list) else scalar_to_string(value)
            )
            for key, value in config.items()
            if key != "version" and value is not None
        }
        response = connection.call(
            "Configure",
            protocol.ConfigureRequest(
                variables=variables,
                args=to_struct(config),
                acceptSecrets=True,
                acceptResources=True,
                sends_old_inputs=True,
            ),
        )
        self._secrets, self._references = response.acceptSecrets, response.acceptResources

    def _call(self, method: str, request: Message) -> Any:
        if self._given_up:
            raise HangError(self._given_up)
        connection = self._connection
        try:
            return connection.call(method, request)
        except HangError as error:
            self._count_hang(error)
            raise
        except CrashError:
            pass
        # Another thread's question may have caused the crash, so ask again, alone.
        with self._lock:
            alone = self._restart()
            try:
                answer = alone.call(method, request)
            except CrashError:
                alone.close()
                raise
            except HangError as error:
                self._count_hang(error)
                raise
            finally:
                if not alone.closed:
                    self._connection = alone
            return answer

    def _count_hang(self, error: HangError) -> None:
        self._hangs += 1
        if self._hangs >= _MOST_HANGS:
            self._given_up = error.text

    def _restart(self) -> Connection:
        self._connection.close()
        if self._restart_seconds > _RESTART_SECONDS:
            self._given_up = "the plugin crashed too often to be questioned further"
        if self._given_up:
            raise HangError(self._given_up)
        started = time.monotonic()
        try:
            return self._start()
        except CallError as error:
            self._given_up = error.text
            raise HangError(error.text) from None
        finally:
            self._restart_seconds += time.monotonic() - started


def reported_version(connection: Connection) -> str:
    return str(connection.call("GetPluginInfo", Empty()).version).removeprefix("v")


def _retired_keys(response: Any, config: Properties) -> set[str]:
    """Never text: without an address or a credential, the plugin could turn to another place."""
    texts = (f"{failure.property} {failure.reason}" for failure in response.failures)
    named = {word for text in texts if _UNKNOWN_KEY.search(text) for word in re.split(r"\W", text)}
    return {key for key in named & config.keys() if _SETTING.fullmatch(str(config[key]))}


def _failure_text(response: Any) -> str:
    return "; ".join(
        f"{failure.property}: {failure.reason}" if failure.property else failure.reason
        for failure in response.failures
    )


def _changes(response: Any, old_inputs: Properties, inputs: Properties) -> Changes:
    if response.changes == protocol.DiffResponse.DIFF_NONE:
        return {}
    detailed = {path: diff.kind in _REPLACING_KINDS for path, diff in response.detailedDiff.items()}
    changes = changes_of(detailed, response.diffs, response.replaces)
    if response.changes == protocol.DiffResponse.DIFF_SOME:
        return changes or {(): False}
    # The plugin has no opinion, so the engine compares the inputs itself.
    differing = [
        key
        for key in (old_inputs.keys() | inputs.keys()) - RESERVED
        if revealed(old_inputs.get(key)) != revealed(inputs.get(key))
        or compare(old_inputs.get(key), inputs.get(key)) is not Likeness.EQUAL
    ]
    return {**{(key,): False for key in differing}, **changes} if differing else {}
