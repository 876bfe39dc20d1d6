"""Which stack a name means. A stack in a service has three spellings, and its backend several."""

import json
import re
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Final
from urllib.parse import urlsplit

from assistant.engine.cli import Cli
from assistant.model.errors import EngineError, StackNotFoundError
from assistant.model.plan import StackIdentity
from assistant.model.report import stack_label

_PULUMI_CLOUD: Final = "https://api.pulumi.com"
_SELF_MANAGED_ORGANIZATION: Final = "organization"


class Location:
    def __init__(self, cli: Cli) -> None:
        self._cli = cli
        backend = _backend_url(cli)
        self.on_service = is_service(backend)
        self.project, self.name = cli.project.name, cli.stack.rpartition("/")[2]
        self.organization = _organization_of(cli) if self.on_service else _SELF_MANAGED_ORGANIZATION
        stack = f"{self.organization}/{self.name}" if self.on_service else self.name
        self.identity = StackIdentity(backend=backend, project=self.project, stack=stack)

    @property
    def full_name(self) -> str:
        return f"{self.organization}/{self.project}/{self.name}"

    @property
    def label(self) -> str:
        """The same however the stack was named."""
        return self.full_name if self.on_service else stack_label(self.project, self.name)

    @property
    def other_labels(self) -> tuple[str, ...]:
        """Format 1 drift records are keyed by the name as it was typed."""
        names = [self.full_name, f"{self.organization}/{self.name}"]
        names += [self.name] if self._owns_bare_name else []
        labels = (stack_label(self.project, name) for name in names)
        return tuple(label for label in labels if label != self.label)

    def is_own(self, other: StackIdentity) -> bool:
        """Format 1 plans and backups may have the console's address, or none, and a bare name."""
        if other == self.identity or not self.on_service or other.project != self.project:
            return other == self.identity
        if other.backend and _api_origin(other.backend) != _api_origin(self.identity.backend):
            return False
        if other.stack != self.name:
            return other.stack == self.identity.stack
        path = urlsplit(other.backend).path
        return not other.backend or path == f"/{self.organization}" or self._owns_bare_name

    @cached_property
    def _owns_bare_name(self) -> bool:
        if self._cli.stack == self.name or not self.on_service:
            return True
        try:
            return _organization_of(replace(self._cli, stack=self.name)) == self.organization
        except StackNotFoundError:
            return False


def is_service(backend: str) -> bool:
    return backend.startswith(("https://", "http://"))


def _backend_url(cli: Cli) -> str:
    declared = cli.project.settings.get("backend")
    url = cli.env.get("PULUMI_BACKEND_URL") or (isinstance(declared, dict) and declared.get("url"))
    if not url:
        url = cli.json("name its backend", "whoami", "--json", on_stack=False).get("url", "")
        # For a service that is its console, or nothing where the CLI cannot guess one.
        if not url or is_service(url):
            url = _stored_login(cli) or cli.env.get("PULUMI_API") or _api_origin(url)
    return re.sub(r"(?<=://)[^/]*@|\?.*", "", str(url)).rstrip("/")


def _stored_login(cli: Cli) -> str:
    folder = cli.work_dir / Path(cli.env.get("PULUMI_CREDENTIALS_PATH") or cli.home)
    with suppress(OSError, ValueError, KeyError, TypeError):
        return str(json.loads((folder / "credentials.json").read_bytes())["current"])
    return ""


def _api_origin(url: str) -> str:
    """A service's console is on `app.` where its API is on `api.`."""
    parts = urlsplit(url or _PULUMI_CLOUD)
    return f"{parts.scheme}://{re.sub(r'^app[.]', 'api.', parts.netloc.lower())}"


def _organization_of(cli: Cli) -> str:
    parts = cli.stack.split("/")
    if len(parts) == 1:
        arguments = ("stack", "--show-name", "--fully-qualify-stack-names")
        parts = cli.output("name the stack", *arguments).strip().split("/")
    if len(parts) == 1:
        raise EngineError(f"Pulumi did not say which organization has the stack {cli.stack}")
    return parts[0]
