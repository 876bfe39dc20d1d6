"""Combines a provider's stored config with the stack's present credentials."""

import re

from assistant.model.comparison import Likeness
from assistant.model.provider_config import BOOKKEEPING, config_likeness
from assistant.model.values import Properties, mark_secrets, revealed

_CREDENTIAL = re.compile(r"(?:token|secret|password|credentials|key)$", re.IGNORECASE)


def with_present_credentials(stored: Properties, present: Properties) -> Properties | None:
    """The stored config with the present one's credentials, or none if the environment has them.

    None if that changes nothing. Also None if another setting has changed: it may name another
    region, account or cluster, where an object of the same name could be read by mistake.
    """
    settings = {key: value for key, value in stored.items() if not _CREDENTIAL.search(key)}
    for key in (settings.keys() & present.keys()) - {*BOOKKEEPING}:
        if config_likeness(settings[key], present[key]) is not Likeness.EQUAL:
            return None
    renewed = settings | {
        key: mark_secrets(value, stored.get(key))
        for key, value in present.items()
        if _CREDENTIAL.search(key)
    }
    return None if revealed(renewed) == revealed(stored) else renewed
