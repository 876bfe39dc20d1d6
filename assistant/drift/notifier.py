"""Delivers messages through Apprise. A destination's URL is a secret, and no error quotes one."""

import os
import re
import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Final

import apprise

from assistant.model.errors import AssistantError, InputError

_ADVICE = "See https://github.com/caronc/apprise/wiki. A plain webhook is jsons://HOST/PATH."
_DELIVERY_SECONDS: Final = 30
"""The time that a destination has for one message."""


class DeliveryError(AssistantError):
    """A notification did not arrive."""

    kind = "delivery"


@dataclass(eq=False)
class _Destination:
    name: str
    """How an error refers to it, without its URL."""
    service: apprise.Apprise
    timed_out: bool = False
    """Once true, it gets no more messages in this run."""


class Notifier:
    def __init__(self, destinations: Sequence[str]) -> None:
        """Each destination is an Apprise URL, or `env:NAME` for a variable that holds URLs."""
        self._destinations: list[_Destination] = []
        for name, url in _urls(destinations):
            # For its own timeout and its asynchronous mode, Apprise starts threads that Python
            # waits for at exit, so a job would still hang.
            asset = apprise.AppriseAsset(app_id="assistant", async_mode=False, service_timeout=0)
            service = apprise.Apprise(asset=asset)
            if not service.add(url):
                raise InputError(f"The notification URL {name} is not one Apprise takes", _ADVICE)
            for server in service:
                # Some services refuse a long message.
                server.overflow_mode = apprise.OverflowMode.SPLIT
            self._destinations.append(_Destination(name, service))

    def send(self, title: str, body: str, *, failure: bool) -> None:
        """Sends to all destinations at once. Raises DeliveryError if any fails or is too slow."""
        kind = apprise.NotifyType.FAILURE if failure else apprise.NotifyType.WARNING
        delivered: list[_Destination] = []

        def deliver(target: _Destination) -> None:
            if target.service.notify(body, title, kind, body_format=apprise.NotifyFormat.TEXT):
                delivered.append(target)

        # A request cannot be cancelled. A daemon thread ends with the process.
        senders = [
            (target, threading.Thread(target=deliver, args=(target,), daemon=True))
            for target in self._destinations
            if not target.timed_out
        ]
        deadline = time.monotonic() + _DELIVERY_SECONDS
        for _, thread in senders:
            thread.start()
        for target, thread in senders:
            thread.join(max(deadline - time.monotonic(), 0))
            target.timed_out = thread.is_alive()
        failed = [
            target.name + (f" (no answer in {_DELIVERY_SECONDS} seconds)" * target.timed_out)
            for target in self._destinations
            if target.timed_out or target not in delivered
        ]
        if failed:
            raise DeliveryError(
                f"The message {title!r} was not delivered to the URL {', '.join(failed)}",
                "Check that destination. New findings stay new, and the next run sends them.",
            )


def _urls(destinations: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each URL, after the name by which errors refer to it."""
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
