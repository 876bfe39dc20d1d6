"""Lists the versions of a provider: those on this machine, and those that were published."""

import base64
import json
import re
from collections.abc import Mapping
from http.client import HTTPException
from pathlib import Path
from typing import Any, Final
from urllib.error import HTTPError
from urllib.parse import quote, urlsplit
from urllib.request import Request, urlopen

from assistant.model.errors import PluginError
from assistant.model.release import Release
from assistant.plugins.locate import PluginHost

SOURCE_VARIABLE: Final = "ASSISTANT_RELEASES_URL"
_GITHUB: Final = "https://api.github.com/repos/pulumi/pulumi-{name}/releases?per_page=100"
_REGISTRY: Final = "registry.opentofu.org"
_STABLE = re.compile(r"v?(\d{1,9}\.\d{1,9}\.\d{1,9})")
_NEXT_PAGE = re.compile(r'<([^>]+)>;\s*rel="next"')
_MOST_PAGES: Final = 10
_LARGEST_PAGE: Final = 32 * 1024**2
_SECONDS: Final = 15


def terraform_address(release: Release) -> str | None:
    """`host/namespace/name` of the Terraform provider behind a generated package."""
    if not (release.parameterization and release.parameterization.terraform_version):
        return None
    url = str(json.loads(base64.b64decode(release.parameterization.value))["remote"].get("url"))
    parts = url.split("/")
    return "/".join([_REGISTRY, "hashicorp"][: max(0, 3 - len(parts))] + parts)


def is_on_public_registry(release: Release) -> bool:
    return (terraform_address(release) or "").startswith(
        (f"{_REGISTRY}/", "registry.terraform.io/")
    )


def installed(host: PluginHost, release: Release) -> list[str]:
    address = terraform_address(release)
    if address is None:
        return host.installed_versions(release.plugin)
    cache = host.env.get("PULUMI_DYNAMIC_TF_PLUGIN_CACHE_DIR")
    folder = (Path(cache) if cache else host.pulumi_home / "dynamic_tf_plugins") / address
    return [found.name for found in folder.glob("*") if _STABLE.fullmatch(found.name)]


def source_for(host: PluginHost, release: Release) -> str | None:
    """The URL that lists the published releases. None if Pulumi could not install them anyway."""
    if template := host.env.get(SOURCE_VARIABLE):
        return None if template == "none" else template.replace("{name}", quote(release.package))
    if not host.may_install or release.download_url:
        return None
    if release.parameterization is None:
        return _GITHUB.format(name=quote(release.package))
    registry, _, name = (terraform_address(release) or "").partition("/")
    public = is_on_public_registry(release)
    return f"https://{registry}/v1/providers/{quote(name)}/versions" if public else None


def published(url: str, env: Mapping[str, str] | None = None) -> list[str]:
    """Stable releases, from GitHub's list or a Terraform registry's. Raises PluginError."""
    versions: list[str] = []
    try:
        origin = urlsplit(url)[:2]
        if origin[0] not in ("http", "https"):
            raise _unreadable("its address is not HTTP")
        for _ in range(_MOST_PAGES):
            with urlopen(_request(url, env or {}), timeout=_SECONDS) as response:
                versions += _versions_in(json.loads(response.read(_LARGEST_PAGE)))
                following = _NEXT_PAGE.search(response.headers.get("Link", ""))
            if not following or urlsplit(following[1])[:2] != origin:
                break
            url = following[1]
    except HTTPError as error:
        error.close()
        raise _unreadable(f"its server answered {error.code}") from None
    except (OSError, HTTPException):
        raise _unreadable("its server cannot be reached") from None
    except (ValueError, TypeError, AttributeError, KeyError, RecursionError):
        raise _unreadable("the answer is no such list") from None
    return versions


def _request(url: str, env: Mapping[str, str]) -> Request:
    """A request with GITHUB_TOKEN, if it goes to GitHub. A redirect does not get the token."""
    request = Request(url)
    if urlsplit(url)[:2] == urlsplit(_GITHUB)[:2] and (token := env.get("GITHUB_TOKEN")):
        request.add_unredirected_header("Authorization", f"token {token.strip()}")
    return request


def _versions_in(document: Any) -> list[str]:
    entries = document["versions"] if isinstance(document, dict) else document
    names = (
        entry.get("tag_name") or entry.get("version") or ""
        for entry in entries
        if not entry.get("draft") and not entry.get("prerelease")
    )
    return [match[1] for name in names if (match := _STABLE.fullmatch(name))]


def _unreadable(why: str) -> PluginError:
    return PluginError(
        f"The list of published releases cannot be read: {why}",
        f"Name exact versions (for `bisect`, with --versions), or set {SOURCE_VARIABLE}.",
    )
