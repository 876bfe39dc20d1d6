"""Where test data and optional real parts are."""

import os
from pathlib import Path

import pytest

from tests.support.real_parts import note_part

ROOT = Path(__file__).parents[2]
RECORDINGS = ROOT / "tests" / "recordings"
CORPUS = Path(os.environ.get("ASSISTANT_TEST_CORPUS") or ROOT.parent / "shared" / "corpus")
PLUGINS = Path(os.environ.get("ASSISTANT_TEST_PLUGINS") or Path.home() / ".pulumi" / "plugins")
_CACHE = (
    Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "pulumi-upgrade-assistant"
)
SDK_CACHE = Path(os.environ.get("ASSISTANT_TOOL_CACHE") or _CACHE) / "sdk"

needs_corpus = pytest.mark.skipif(
    not CORPUS.is_dir(), reason="Pulumi's public test files are absent"
)


def cloudflare_binary(version):
    return PLUGINS / f"resource-cloudflare-v{version}" / "pulumi-resource-cloudflare"


def real_cloudflare(version):
    """The real plugin's binary. The test skips where it is not installed."""
    binary = cloudflare_binary(version)
    if not note_part(f"cloudflare {version}", binary.is_file()):
        pytest.skip(f"the real cloudflare {version} plugin is not installed")
    return binary
