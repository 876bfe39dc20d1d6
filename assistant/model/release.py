"""One version of one provider, and the plugin that serves it."""

import base64
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from assistant.model.urn import name_of
from assistant.model.values import INTERNAL, Properties, opened

_NUMBERS = re.compile(r"v?(\d+(?:\.\d+){0,2})")
_DEFAULT_NAME = re.compile(r"default_(\d+)_(\d+)_(\d+)(?![\d])")


@dataclass(frozen=True, slots=True)
class Parameterization:
    """The base plugin of a generated package, and the base64 parameter that it is started with.

    For example `terraform-provider`, and the Terraform provider that it is to run.
    """

    plugin: str
    version: str
    value: str

    def document(self) -> Properties:
        """The parameter's JSON, if it names a Terraform provider in a registry. Else empty."""
        try:
            document = json.loads(base64.b64decode(self.value))
        except ValueError:
            return {}
        is_remote = isinstance(document, dict) and isinstance(document.get("remote"), dict)
        return document if is_remote else {}

    @property
    def terraform_version(self) -> str | None:
        version = self.document().get("remote", {}).get("version")
        return str(version) if version else None

    def at(self, version: str) -> "Parameterization":
        """Return it for another version of the Terraform provider.

        Other parameters stay as they are.
        """
        document = self.document()
        if not document:
            return self
        return self.with_keys(remote=document["remote"] | {"version": version})

    def with_keys(self, **changes: object) -> "Parameterization":
        """Return it with these keys set in the parameter's JSON."""
        document = self.document() | changes
        text = json.dumps(document, separators=(",", ":"))
        return replace(self, value=base64.b64encode(text.encode()).decode())


@dataclass(frozen=True, slots=True)
class Release:
    """One version of one provider package, such as vault 5.9.0."""

    package: str
    version: str
    """Empty where the program pins none."""
    parameterization: Parameterization | None = None
    download_url: str | None = None

    @classmethod
    def of_provider(cls, package: str, inputs: Properties) -> "Release":
        """Return the release that a provider resource's inputs name."""
        internal = opened(inputs.get(INTERNAL))
        internal = internal if isinstance(internal, dict) else {}
        version = str(opened(inputs.get("version")) or "")
        parameterization = None
        if internal.get("parameterization"):
            parameterization = Parameterization(
                str(internal.get("name", "")),
                str(internal.get("version", "")),
                str(internal["parameterization"]),
            )
            # An explicit provider in a YAML program stores the base plugin's version.
            version = parameterization.terraform_version or version
        url = opened(internal.get("pluginDownloadURL") or inputs.get("pluginDownloadURL"))
        return cls(package, version.removeprefix("v"), parameterization, str(url) if url else None)

    def at(self, version: str) -> "Release":
        """Return the same package at another version."""
        version = version.removeprefix("v")
        parameterization = self.parameterization and self.parameterization.at(version)
        return replace(self, version=version, parameterization=parameterization)

    @property
    def plugin(self) -> str:
        return self.parameterization.plugin if self.parameterization else self.package

    @property
    def plugin_version(self) -> str:
        return self.parameterization.version if self.parameterization else self.version

    @property
    def numbering(self) -> str:
        """Whether `version` is a Terraform provider's or a Pulumi package's.

        Recipes say which they use.
        """
        return "terraform" if self.plugin == "terraform-provider" else "pulumi"

    @property
    def default_provider_name(self) -> str:
        """The name that Pulumi gives this release's default provider, such as `default_5_9_0`."""
        name = "default" + (f"_{re.sub('[.+-]', '_', self.version)}" if self.version else "")
        name += f"_{self.download_url}" if self.download_url else ""
        return "/".join(re.sub(r"[^A-Za-z0-9_.-]", "_", part) for part in name.split("/") if part)

    def __str__(self) -> str:
        return f"{self.package} {self.version}".strip()


def writer_of(stored: Release, written_by: Mapping[str, str], *, meant: bool = True) -> Release:
    """Return the release that wrote the state: the one that `--from` names, or else `stored`.

    `meant` says whether a `--from` without a provider's name applies to this provider.
    """
    version = written_by.get(stored.package) or (written_by.get("") if meant else None)
    return stored.at(version) if version else stored


def version_in_default_name(provider_urn: str) -> str | None:
    """Return the version in a default provider's name: `default_5_9_0` gives 5.9.0.

    CLIs before 3.131 hide default providers' steps, so the name is all there is.
    """
    match = _DEFAULT_NAME.match(name_of(provider_urn))
    return ".".join(match.groups()) if match else None


@lru_cache(maxsize=1024)
def version_key(version: str) -> Version:
    """Return a sort key from the version's numbers alone, so a pre-release equals its release."""
    match = _NUMBERS.match(version)
    return Version(match.group(1) if match else "0")


@lru_cache(maxsize=4096)
def in_range(version: str, specifier: str) -> bool:
    """Whether a version is in a range such as `>=4.0.0,<5.36.0`. The empty range holds all."""
    return not specifier or (bool(version) and version_key(version) in SpecifierSet(specifier))
