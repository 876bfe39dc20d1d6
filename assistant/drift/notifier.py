"""Delivers messages through Apprise. A destination's URL is a secret, and no error quotes one."""

import os
import re
from collections.abc import Iterator, Sequence

import apprise

from assistant.model.errors import AssistantError, InputError

_ADVICE = "See https://github.com/caronc/apprise/wiki. A plain webhook is jsons://HOST/PATH."


class DeliveryError(AssistantError):
    """A notification did not arrive."""

    kind = "delivery"


class Notifier:
    def __init__(self, destinations: Sequence[str]) -> None:
        """Each is an Apprise URL, or `env:NAME` for a variable that holds some."""
        self._services: list[tuple[str, apprise.Apprise]] = []
        for name, url in _urls(destinations):
            service = apprise.Apprise(asset=apprise.AppriseAsset(app_id="assistant"))
            if not service.add(url):
                raise InputError(f"The notification URL {name} is not one Apprise takes", _ADVICE)
            for server in service:
                server.overflow_mode = apprise.OverflowMode.SPLIT  # Or a long message is refused.
            self._services.append((name, service))

    def send(self, title: str, body: str, *, failure: bool) -> None:
        """Tries every destination, then raises DeliveryError if any failed."""
        kind = apprise.NotifyType.FAILURE if failure else apprise.NotifyType.WARNING
        failed = [
            name
            for name, service in self._services
            if not service.notify(body, title, kind, body_format=apprise.NotifyFormat.TEXT)
        ]
        if failed:
            raise DeliveryError(
                f"The message {title!r} was not delivered to the URL {', '.join(failed)}",
                "Check that destination. New findings stay new, and the next run sends them.",
            )


def _urls(destinations: Sequence[str]) -> Iterator[tuple[str, str]]:
    for number, text in enumerate(destinations, 1):
        if not (match := re.fullmatch(r"env:(\w+)", text)):
            yield f"number {number}", text
            continue
        urls = os.environ.get(match[1], "").split()
        if not urls:
            raise InputError(
                f"The variable {match[1]} is empty, so nobody could be notified",
                "Set it to an Apprise URL.",
            )
        yield from ((f"in {match[1]}", url) for url in urls)
