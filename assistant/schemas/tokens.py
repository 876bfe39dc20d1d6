"""Where a schema's token is found in an SDK."""

import re
from typing import TypeAlias

SdkPath: TypeAlias = tuple[str, ...]
"""The modules below an SDK's root, and then a name: `("s3", "Bucket")`."""

_API_VERSION = re.compile(r"v\d[a-z0-9]*")


def letters(text: str) -> str:
    """Only the letters and digits, in lower case, so that all spellings of a name are equal."""
    return re.sub(r"[\W_]", "", text).lower()


def name_in(token: str) -> str:
    """The name of the class or function."""
    return "Provider" if token.startswith("pulumi:providers:") else token.rpartition(":")[2]


def modules_of(token: str) -> SdkPath:
    """A token's modules: `("s3",)` for `aws:s3/b:B`, and `("apps", "v1")` for `k:apps/v1:Pod`."""
    _, *middle, name = token.split(":")
    if not middle or token.startswith("pulumi:providers:"):
        return ()
    # A later part is a module only if it is an API version. Otherwise it names the type's file.
    first, *later = middle[0].split("/")
    versions = [part for part in later if _API_VERSION.fullmatch(part) and part != name.lower()]
    return () if first == "index" else (first.partition(".")[0], *versions)


def sdk_path_of(token: str) -> SdkPath:
    return (*modules_of(token), name_in(token))
