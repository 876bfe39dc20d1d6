"""Builds each request of the provider protocol as Pulumi's engine does.

tests/plugins/test_conformance.py compares them with the engine's, and lists what differs.
"""

import base64
import json
from contextlib import suppress
from pathlib import Path
from typing import Any, Final

from google.protobuf.message import Message
from pulumi.runtime.proto import provider_pb2 as protocol

from assistant.model.paths import ABSENT, expand, get_at, look_up, provider_path, update_at
from assistant.model.release import Release
from assistant.model.state import Resource
from assistant.model.urn import name_of, package_of
from assistant.model.values import INTERNAL, Properties, Value, revealed, without_defaults
from assistant.plugins.wire import Encoding, to_struct

_RANDOM_SEED: Final = bytes(32)
"""Fixed, so that the same request always gets the same answer."""
_PLAIN: Final = Encoding(secrets=False, references=False, from_state=True)
"""For calls that the engine makes before it knows what the plugin accepts."""


def handshake(engine_address: str, plugin_folder: Path) -> Message:
    return _request(
        protocol.ProviderHandshakeRequest,
        engine_address=engine_address,
        root_directory=str(plugin_folder),
        program_directory=str(plugin_folder),
        configure_with_urn=True,
        supports_refresh_before_update=True,
        invoke_with_preview=True,
        accepts_byte_string=True,
        sends_old_outputs_to_check=True,
        accepts_outputs_in_invoke=True,
        accepts_outputs_in_call=True,
    )


def parameterize(release: Release) -> Message:
    assert release.parameterization
    value = protocol.ParameterizeRequest.ParametersValue(
        name=release.package,
        version=release.version,
        value=base64.b64decode(release.parameterization.value),
    )
    return protocol.ParameterizeRequest(value=value)


def get_schema(release: Release) -> Message:
    request = protocol.GetSchemaRequest()
    if release.parameterization:
        request.subpackage_name, request.subpackage_version = release.package, release.version
    return request


def check_config(provider: Resource, old_config: Properties, config: Properties) -> Message:
    return protocol.CheckRequest(
        **_identity(provider),
        olds=to_struct(without_internal(old_config), _PLAIN),
        news=to_struct(config, _PLAIN),
    )


def diff_config(provider: Resource, old: Resource, config: Properties) -> Message:
    return protocol.DiffRequest(
        **_identity(provider),
        olds=to_struct(old.outputs, _PLAIN),
        old_inputs=to_struct(without_internal(old.inputs), _PLAIN),
        news=to_struct(without_internal(config), _PLAIN),
    )


def configure(provider: Resource, config: Properties) -> Message:
    variables = {
        f"{package_of(provider.type)}:config:{key}": _config_text(revealed(value))
        for key, value in config.items()
        if key != "version"
    }
    return protocol.ConfigureRequest(
        **_identity(provider),
        id=provider.id,
        variables=variables,
        args=to_struct(config, Encoding(from_state=True)),
        acceptSecrets=True,
        acceptResources=True,
        sends_old_inputs=True,
        sends_old_inputs_to_delete=True,
    )


def check(resource: Resource, inputs: Properties, encoding: Encoding) -> Message:
    return _request(
        protocol.CheckRequest,
        **_identity(resource),
        olds=to_struct(resource.inputs, encoding),
        old_outputs=to_struct(resource.outputs, encoding),
        news=to_struct(inputs, encoding),
        randomSeed=_RANDOM_SEED,
    )


def diff(resource: Resource, inputs: Properties, encoding: Encoding) -> Message:
    return protocol.DiffRequest(
        **_identity(resource),
        id=resource.id,
        olds=to_struct(resource.outputs, encoding),
        old_inputs=to_struct(resource.inputs, encoding),
        news=to_struct(inputs, encoding),
        ignoreChanges=resource.ignore_changes,
    )


def read(resource: Resource, encoding: Encoding) -> Message:
    timeout = look_up(resource.fields.get("customTimeouts"), ("read",))
    return _request(
        protocol.ReadRequest,
        **_identity(resource),
        id=resource.id,
        properties=to_struct(resource.outputs, encoding),
        inputs=to_struct(resource.inputs, encoding) if resource.inputs else None,
        timeout=timeout if isinstance(timeout, int | float) else None,
    )


def without_internal(config: Properties) -> Properties:
    """A provider's config less the part that the engine keeps for itself."""
    return {key: value for key, value in config.items() if key != INTERNAL}


def with_changes_ignored(resource: Resource, inputs: Properties) -> Properties:
    """The inputs with the stored value at each path in the resource's `ignoreChanges`.

    A path that the program once set and that `inputs` lack stays out: the new release has renamed
    or removed that input, and the edited program no longer names it.
    """
    for pattern in resource.ignore_changes:
        for path in expand(resource.inputs, provider_path(pattern)):
            stored, given = get_at(resource.inputs, path), get_at(inputs, path)
            was_set = get_at(without_defaults(resource.inputs), path) is not ABSENT
            if stored != given and not (given is ABSENT and was_set):
                with suppress(ValueError):  # The engine also skips a path that does not fit.
                    inputs = update_at(inputs, path, lambda _, value=stored: value)  # type: ignore[misc]
    return inputs


def _identity(resource: Resource) -> dict[str, Any]:
    return {"urn": resource.urn, "type": resource.type, "name": name_of(resource.urn)}


def _config_text(value: Value) -> str:
    if isinstance(value, str):
        return value
    return json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False)


def _request(kind: type[Message], **fields: Any) -> Message:
    """Leaves out the fields that the installed Pulumi SDK is too old to define."""
    known = kind.DESCRIPTOR.fields_by_name
    return kind(**{name: value for name, value in fields.items() if name in known})
