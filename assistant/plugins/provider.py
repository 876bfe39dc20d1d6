"""One running, configured provider plugin, and the Check, Diff and Read calls made to it."""

import json
import re
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any, Final

from google.protobuf.empty_pb2 import Empty
from google.protobuf.message import Message
from pulumi.runtime.proto import provider_pb2 as protocol

from assistant.model.evidence import Answer, Candidate, Reading, Ternary
from assistant.model.release import Release
from assistant.model.schema import PackageSchema
from assistant.model.state import Resource
from assistant.model.urn import Urn, is_default_provider
from assistant.model.values import Properties, revealed
from assistant.plugins import requests, responses
from assistant.plugins.connection import (
    CallError,
    Connection,
    CrashError,
    HangError,
    UnimplementedError,
)
from assistant.plugins.wire import Encoding

_MOST_HANGS: Final = 2
_RESTART_SECONDS: Final = 120.0
_FAILED_READ_TIMEOUTS: Final = 1.5
"""Reading stops once failures in a row have taken this many timeouts together."""
_UNKNOWN_KEY = re.compile("not a valid configuration key|Invalid or unknown key")
_FLAG_OR_NUMBER = re.compile(r"(?i)true|false|\d{1,5}(?:\.\d+)?")


def read_schema(connection: Connection, release: Release) -> PackageSchema:
    """The plugin's schema, which is empty if it has none. Raises CallError.

    A failure must not pass for an empty schema, because the schema says which values are secret.
    """
    greet(connection, release)
    try:
        response = connection.call("GetSchema", requests.get_schema(release))
        document = json.loads(response.schema or "{}")
    except UnimplementedError:
        document = {}
    except ValueError:
        document = None
    if not isinstance(document, dict):
        raise CallError("its answer is not a schema")
    return PackageSchema(document)


def reported_version(connection: Connection) -> str:
    return str(connection.call("GetPluginInfo", Empty()).version).removeprefix("v")


class Provider:
    """Safe to share between threads. The constructor raises CallError if configuring fails.

    The plugin is restarted after a crash, so that a panic on one resource does not end the run.
    After too many restarts or hangs, every call fails at once. Reads have a limit of their own,
    so that Check and Diff go on when the cloud cannot be reached.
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
        """`entry` is the provider's resource in state.

        With `lenient`, true/false and numeric settings that this release rejects as unknown are
        left out of the config, and listed in `retired`.
        """
        self.release = release
        self.config = requests.without_internal(config)
        self.retired: set[str] = set()
        self.solved: dict[object, dict[object, Candidate]] = {}
        """The repairs found with this plugin, by the release and config that wrote the state."""
        self.with_new_credentials: Callable[[], Provider | None] = lambda: None
        """Gives the same plugin with the stack's present credentials, if those differ."""
        self._lenient = lenient
        self._entry = _as_registered(entry, release)
        self._old_config = entry.inputs if self._entry.urn == entry.urn else {}
        self._connect = connect
        self._lock = threading.RLock()
        self._last = threading.local()
        self._encoding = Encoding()
        self._knows_handshake = False
        self._hangs = 0
        self._restart_seconds = 0.0
        self._failed_read_seconds = 0.0
        self._last_read_error = ""
        self._given_up: str | None = None
        self._connection = self._start()

    @property
    def healthy(self) -> bool:
        """True if it still runs, has never crashed or hung, and its last Read did not fail."""
        troubles = (self._hangs, self._restart_seconds, self._failed_read_seconds, self._given_up)
        return not any(troubles)

    def ask(self, resource: Resource, inputs: Properties) -> Answer:
        """Check these inputs, then diff them against the resource, as a preview does."""
        # Only a plugin that knows the handshake is told that Check gets the outputs. For others,
        # attempts that differ in their outputs alone can share one Check.
        last = None if self._knows_handshake else getattr(self._last, "check", None)
        if last and last[0] == resource.urn and last[1] is resource.inputs and last[2] is inputs:
            return replace(self.diff(resource, last[3]), checked=last[3])
        sent = requests.with_changes_ignored(resource, inputs)
        try:
            response = self._call("Check", requests.check(resource, sent, self._encoding))
        except UnimplementedError:
            return self.diff(resource, sent)
        except CallError as error:
            unanswered = isinstance(error, HangError)
            return Answer(error=error.text, rejected_inputs=not unanswered, unanswered=unanswered)
        if response.failures:
            return Answer(error=responses.failure_text(response), rejected_inputs=True)
        checked = responses.checked_inputs(response, sent)
        self._last.check = (resource.urn, resource.inputs, inputs, checked)
        return replace(self.diff(resource, checked), checked=checked)

    def diff(self, resource: Resource, inputs: Properties) -> Answer:
        """Diff these inputs without a Check, as a refresh does with the stored ones."""
        try:
            response = self._call("Diff", requests.diff(resource, inputs, self._encoding))
        except UnimplementedError:
            response = protocol.DiffResponse()
        except CallError as error:
            return Answer(error=error.text, unanswered=isinstance(error, HangError))
        return Answer(responses.changes(response, resource, inputs))

    def read(self, resource: Resource) -> Reading:
        """Read the live object, as a refresh does. What is secret in state comes back secret.

        Some plugins accept an expired token when they are configured, and only fail here. So a
        failed Read is repeated with the stack's present credentials.
        """
        reading = self._read(resource)
        if reading.error is None or (renewed := self.with_new_credentials()) is None:
            return reading
        again = renewed._read(resource)
        if again.outputs is None and again.error is None:
            # The new credentials may be those of another account, where the object never was.
            return Reading(
                error="the stack's present credentials do not find the object, and those in "
                f"state fail: {reading.error}"
            )
        return again

    def replaces(self, old: Resource) -> Ternary:
        """Whether this release replaces the old provider resource, and so all that it manages."""
        config = {**old.inputs, "version": self.config.get("version")}
        try:
            response = self._call("DiffConfig", requests.diff_config(self._entry, old, config))
        except UnimplementedError:
            return Ternary.NO
        except CallError:
            return Ternary.UNKNOWN
        return Ternary.YES if any(responses.named_changes(response).values()) else Ternary.NO

    def close(self) -> None:
        self._given_up = "the plugin was stopped"
        self._connection.close()

    def _read(self, resource: Resource) -> Reading:
        if self._failed_read_seconds > _FAILED_READ_TIMEOUTS * self._connection.timeout:
            return Reading(error=f"not tried, as earlier reads failed: {self._last_read_error}")
        started = time.monotonic()
        warnings: list[str] = []

        def read(connection: Connection) -> Any:
            with connection.engine.collecting(resource.urn, warnings):
                return connection.call("Read", requests.read(resource, self._encoding))

        try:
            reading = responses.reading(self._surviving_a_crash(read), resource, warnings)
        except CallError as error:
            reading = responses.failed_reading(error, resource, warnings)
        with self._lock:
            if reading.error is None:
                self._failed_read_seconds = 0.0
            else:
                self._last_read_error = reading.error
                self._failed_read_seconds += time.monotonic() - started
        return reading

    def _start(self) -> Connection:
        connection = self._connect()
        try:
            handshake = greet(connection, self.release)
            configured = self._configure(connection, self._checked_config(connection))
        except BaseException:
            connection.close()
            raise
        self._knows_handshake = handshake is not None
        self._encoding = Encoding(
            secrets=handshake.accept_secrets if handshake else configured.acceptSecrets,
            references=handshake.accept_resources if handshake else configured.acceptResources,
            from_state=True,
        )
        return connection

    def _checked_config(self, connection: Connection) -> Properties:
        request = requests.check_config(self._entry, self._old_config, self.config)
        try:
            response = connection.call("CheckConfig", request)
        except UnimplementedError:
            return self.config
        if self._lenient and (retired := _retired_keys(response, self.config)):
            self.retired |= retired
            self.config = {key: value for key, value in self.config.items() if key not in retired}
            return self._checked_config(connection)
        if response.failures:
            raise CallError(responses.failure_text(response))
        version = {key: value for key, value in self.config.items() if key == "version"}
        return version | (responses.checked_inputs(response, self.config) or self.config)

    def _configure(self, connection: Connection, config: Properties) -> Any:
        try:
            return connection.call("Configure", requests.configure(self._entry, config))
        except CallError as error:
            if missing := responses.missing_config(error):
                raise CallError(f"it needs the config {', '.join(missing)}") from None
            raise

    def _call(self, method: str, request: Message) -> Any:
        try:
            return self._surviving_a_crash(lambda connection: connection.call(method, request))
        except HangError as error:
            self._hangs += 1
            if self._hangs >= _MOST_HANGS:
                self._given_up = self._given_up or error.text
            raise

    def _surviving_a_crash(self, call: Callable[[Connection], Any]) -> Any:
        if self._given_up:
            raise HangError(self._given_up)
        try:
            return call(self._connection)
        except CrashError:
            pass
        # Another thread's call may have caused the crash, so repeat this one alone.
        with self._lock:
            alone = self._restart()
            try:
                return call(alone)
            except CrashError:
                alone.close()
                raise
            finally:
                if not alone.closed:
                    self._connection = alone

    def _restart(self) -> Connection:
        self._connection.close()
        if self._restart_seconds > _RESTART_SECONDS:
            self._given_up = "the plugin crashed too often to be used further"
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


def greet(connection: Connection, release: Release) -> Any:
    """Make the calls that come first. Returns the handshake, or None if the plugin has none."""
    request = requests.handshake(connection.engine.address, connection.binary.parent)
    try:
        handshake = connection.call("Handshake", request)
    except UnimplementedError:
        handshake = None
    if release.parameterization:
        connection.call("Parameterize", requests.parameterize(release))
    return handshake


def _as_registered(entry: Resource, release: Release) -> Resource:
    """The provider resource under this release: a default provider is named for its version."""
    if not is_default_provider(entry.urn) or release == entry.release:
        return entry
    return replace(
        entry, urn=str(replace(Urn.parse(entry.urn), name=release.default_provider_name))
    )


def _retired_keys(response: Any, config: Properties) -> set[str]:
    """The true/false and numeric settings that CheckConfig calls unknown.

    Text is never dropped: without its address or credential, a plugin could contact another place.
    """
    texts = (f"{failure.property} {failure.reason}" for failure in response.failures)
    named = {word for text in texts if _UNKNOWN_KEY.search(text) for word in re.split(r"\W", text)}
    plain = revealed(config)
    return {key for key in named & plain.keys() if _FLAG_OR_NUMBER.fullmatch(str(plain[key]))}
