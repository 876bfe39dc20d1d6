"""Finds the provider config that now names another region, account or cluster."""

import re
from collections.abc import Iterable, Iterator
from typing import Final

from assistant.model.comparison import Likeness, compare
from assistant.model.paths import Path, expand, look_up, may_overlap_any, parse_path
from assistant.model.provider_config import BOOKKEEPING, parsed
from assistant.model.recipe import TargetKey
from assistant.model.values import Properties, Value, is_blank, is_masked, opened

_URL: Final = re.compile(r"[a-z][a-z0-9+]*://")
_ABOUT_ACCESS: Final = re.compile(r"proxy|oidc|token|secret|password|credential", re.I)
"""Such a key says how a place is reached, not which."""


def moved_keys(
    keys: Iterable[TargetKey], old: Properties, new: Properties, reported: Iterable[Path]
) -> tuple[str, ...]:
    """Return the config keys that name another region, account or cluster in `new`.

    `reported` are the paths that the provider itself reports as changed.
    """
    changed = list(reported)
    listed = list(keys)
    keys = [*listed, *_similar_keys(listed, old, new)]
    return tuple(name for key in keys for name in _moved_names(key, old, new, changed))


def _similar_keys(listed: list[TargetKey], old: Properties, new: Properties) -> Iterator[TargetKey]:
    """Yield keys that no recipe lists, but that seem to say where resources live.

    Such a key ends in a listed name, as `serverUrl` does, or its value is a URL.
    """
    names = {name for key in listed for name in key.names}
    endings = tuple(name[0].upper() + name[1:] for name in names)
    for name in sorted((old.keys() & new.keys()) - {*names, *BOOKKEEPING}):
        is_url = all(_URL.match(str(opened(config[name]))) for config in (old, new))
        if (is_url or name.endswith(endings)) and not _ABOUT_ACCESS.search(name):
            yield TargetKey(names=(name,))


def _moved_names(
    key: TargetKey, old: Properties, new: Properties, reported: list[Path]
) -> Iterator[str]:
    before, after = _name_in(key, old), _name_in(key, new)
    names = dict.fromkeys(filter(None, (before, after)))
    if before is None or after is None:
        # A key that is added or removed may only repeat what the environment gives.
        yield from names if key.absence_counts else ()
        return
    likeness = compare(_place(key, old[before]), _place(key, new[after]))
    hidden_change = before != after or may_overlap_any((after,), reported)
    if likeness is Likeness.DIFFERENT or (likeness is Likeness.MASKED and hidden_change):
        yield from names


def _name_in(key: TargetKey, config: Properties) -> str | None:
    """Return the one of the key's names that this config sets, if any."""
    return next((name for name in key.names if not is_blank(parsed(config.get(name)))), None)


def _place(key: TargetKey, value: Value) -> Value:
    """The parts of a value that name the place, or all of it where none of them is found."""
    whole = opened(parsed(value))
    if key.identity and not is_masked(whole):
        document = parsed(whole, as_yaml=True)
        parts = [
            [
                look_up(item, path)
                for text in key.identity
                for path in expand(item, parse_path(text))
            ]
            for item in (document if isinstance(document, list) else [document])
        ]
        if any(part is not None for found in parts for part in found):
            return parts
    return whole
