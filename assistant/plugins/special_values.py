"""Assets, archives and resource references, which a plugin gets in another form than state has.

An asset or an archive is sent as its hash alone. State holds its path beside the hash that the file
had when it was deployed. A bridged plugin that gets both copies the file's present contents to a
cache entry named for the old hash, and a later `pulumi up` then uploads the wrong contents.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Final

from assistant.model.urn import Urn
from assistant.model.values import REFERENCE_SIGNATURE, SIGNATURE, Properties, Secret, Value, walk

_ASSET_SIGNATURES: Final = ("c44067f5952c0a294b673a41bacd8c17", "0def7320c3a5731c473e5ecbe6d01bc7")
_SIGNATURES: Final = (*_ASSET_SIGNATURES, REFERENCE_SIGNATURE)


def for_plugin(value: Properties) -> Properties:
    """An asset, an archive or a reference as it is sent. Any other object is returned as it is."""
    signature = value.get(SIGNATURE)
    if signature in _ASSET_SIGNATURES:
        return {key: value[key] for key in (SIGNATURE, "hash") if value.get(key)}
    if signature != REFERENCE_SIGNATURE:
        return value
    reference = {key: item for key, item in value.items() if item or key != "packageVersion"}
    with suppress(ValueError):
        urn = Urn.parse(str(value.get("urn")))
        reference |= {"name": urn.name, "type": urn.type}
    return reference


def as_stored(answer: Properties, *originals: Properties) -> Properties:
    """A plugin's answer, with each special value that it echoed back in its original form."""

    def restored(echoed: Properties) -> Properties:
        if echoed[SIGNATURE] in _ASSET_SIGNATURES and echoed != for_plugin(echoed):
            return echoed  # The plugin gave contents of its own.
        known = filter(_is_special, walk(list(originals)))
        return next((item for item in known if for_plugin(item) == for_plugin(echoed)), echoed)

    return dict(_map_special(answer, restored))


def _is_special(value: Value) -> bool:
    return isinstance(value, dict) and value.get(SIGNATURE) in _SIGNATURES


def _map_special(value: Value, change: Callable[[Properties], Properties]) -> Value:
    if isinstance(value, dict):
        if _is_special(value):
            return change(value)
        return {key: _map_special(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [_map_special(item, change) for item in value]
    if isinstance(value, Secret) and not value.sealed:
        return Secret(_map_special(value.value, change))
    return value
