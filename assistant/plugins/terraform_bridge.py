"""What is particular to the plugin `terraform-provider`, which runs any Terraform provider.

It generates a schema each time it is asked, and all of AWS's takes most of a minute. It can be told
to include only some types, so it is first asked for those that the stack has.
"""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Final

from assistant.model.release import Release
from assistant.model.schema import PackageSchema
from assistant.model.urn import short_type
from assistant.plugins.locate import PluginHost

_CACHE_VARIABLE: Final = "PULUMI_DYNAMIC_TF_PLUGIN_CACHE_DIR"


def would_download(release: Release, host: PluginHost) -> bool:
    """True if the bridge lacks this Terraform provider, and so downloads it when it starts.

    It takes no lock for that, so two of its processes must not start at once.
    """
    remote = release.parameterization.document().get("remote") if release.parameterization else None
    if not remote:
        return False
    cache = Path(host.env.get(_CACHE_VARIABLE) or host.pulumi_home / "dynamic_tf_plugins")
    return not (cache / str(remote.get("url")) / str(remote.get("version"))).is_dir()


def with_only(release: Release, tokens: Collection[str]) -> Release | None:
    """The release with only these resource types. None if it cannot be narrowed, or already is."""
    document = release.parameterization.document() if release.parameterization else {}
    if not (release.parameterization and document and tokens) or document.get("includes"):
        return None
    # The types of `google-beta` start with `google`, whatever the package is called.
    prefix = re.split("[-_]", str(document["remote"].get("url")).rpartition("/")[2])[0]
    words = (re.sub("[A-Z]", r"_\g<0>", short_type(token).rpartition(":")[2]) for token in tokens)
    names = sorted(prefix + name.lower() for name in words)
    return replace(release, parameterization=release.parameterization.with_keys(includes=names))


def widening(part: PackageSchema, whole: Callable[[], PackageSchema]) -> PackageSchema:
    """A release's whole schema, which answers from `part` where it can.

    `whole` is only called for a question about another type, or about all of them. Such a question
    may raise PluginError.
    """
    sections = {
        name: _WideningSection(name, part, whole) for name in ("resources", "types", "functions")
    }
    no_aliases = dict.fromkeys(part.tokens, ())  # Terraform has none.
    return PackageSchema({**part.document, **sections}, no_aliases)


class _WideningSection(Mapping[str, Any]):
    def __init__(self, name: str, part: PackageSchema, whole: Callable[[], PackageSchema]) -> None:
        self._part = part.document[name]
        self._whole: Callable[[], Mapping[str, Any]] = lambda: whole().document[name]

    def __getitem__(self, token: str) -> Any:
        # The bridge puts everything in the module `index`.
        if token in self._part or ":index/" not in token:
            return self._part[token]
        return self._whole()[token]

    def __iter__(self) -> Iterator[str]:
        return iter(self._whole())

    def __len__(self) -> int:
        return len(self._whole())

    def __bool__(self) -> bool:
        return True
