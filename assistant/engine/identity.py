"""Resolves a stack's name. In a service, `dev`, `acme/dev` and `acme/shop/dev` can be one stack."""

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
    """A stack's backend, organization, project and name."""

    def __init__(self, cli: Cli) -> None:
        self._cli = cli
        self.url = _backend_url(cli)
        """As the user gave it. It may hold options and credentials."""
        backend = re.sub(r"(?<=://)[^/]*@|\?.*", "", self.url).rstrip("/")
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
        """The stack's name in reports and records, which is the same however it was typed."""
        return self.full_name if self.on_service else stack_label(self.project, self.name)

    @cached_property
    def owns_bare_name(self) -> bool:
        """True if the stack's name with no organization means this stack."""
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
        # For a service, `whoami` gives the console's address, or none.
        if not url or is_service(url):
            url = _stored_login(cli) or cli.env.get("PULUMI_API") or api_origin(url)
    return str(url)


def _stored_login(cli: Cli) -> str:
    folder = cli.work_dir / Path(cli.env.get("PULUMI_CREDENTIALS_PATH") or cli.home)
    with suppress(OSError, ValueError, KeyError, TypeError):
        return str(json.loads((folder / "credentials.json").read_bytes())["current"])
    return ""


def api_origin(url: str) -> str:
    """The address of a service's API, from its own or its console's: `app.` becomes `api.`."""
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
