"""Config keys that no recipe lists, and that name a place all the same."""

import pytest

from assistant.evidence.target_keys import moved_keys
from assistant.recipes.loading import load_recipes


@pytest.mark.parametrize(
    ("key", "old", "new", "moved"),
    [
        ("serverUrl", "one.example", "two.example", True),
        ("defaultRegion", "north", "south", True),
        ("api", "https://one.example", "https://two.example", True),
        ("serverUrl", "one.example", "one.example", False),
        ("serverUrl", None, "two.example", False),
        ("maxRetries", "3", "5", False),
        ("httpProxy", "http://one.example", "http://two.example", False),
        ("oidcRequestUrl", "https://one.example", "https://two.example", False),
        ("pluginDownloadURL", "https://one.example", "https://two.example", False),
    ],
)
def test_a_key_is_a_target_by_its_name_or_its_url(key, old, new, moved):
    found = moved_keys(load_recipes([]).target_keys, {key: old}, {key: new}, ())
    assert found == (key,) * moved
