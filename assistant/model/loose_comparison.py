"""Compares a live value with a stored one, passing over what a provider's Read may respell."""

from assistant.model.comparison import same_but_for_zeros
from assistant.model.values import Value, opened


def really_differ(one: Value, other: Value) -> bool:
    """False where they differ only in zeros that stand for "not set", or in a list's order."""
    first, second = opened(one), opened(other)
    if isinstance(first, list) and isinstance(second, list) and len(first) == len(second):
        rest = list(second)
        for item in first:
            match = next((i for i, x in enumerate(rest) if same_but_for_zeros(item, x)), None)
            if match is None:
                return True
            del rest[match]
        return False
    return not same_but_for_zeros(first, second)
