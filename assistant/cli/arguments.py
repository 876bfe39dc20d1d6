"""Checks flags before anything slow starts. A mistake here is wrong usage: exit 2."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import typer

from assistant.model import report
from assistant.model.errors import InputError
from assistant.upgrade.options import Options, old_versions


@contextmanager
def as_usage(hint: str | None = None) -> Iterator[None]:
    """Bad input found in this block is wrong usage: exit 2."""
    try:
        yield
    except InputError as error:
        text = f"{error.message}. {error.advice}".strip()
        raise typer.BadParameter(text, param_hint=hint) from None


def fail_on_words(given: Sequence[str] | None, also: Sequence[str] = ()) -> frozenset[str]:
    """Parse `--fail-on`. Without it, the default words apply."""
    with as_usage("--fail-on"):
        return report.fail_on_words(given, also) if given else report.DEFAULT_FAIL_ON


def options_from(
    written_by: Sequence[str] | None = None,
    recipes: Sequence[Path] | None = None,
    renames: Sequence[str] | None = None,
    *,
    live: bool | None = None,
    recipes_only: bool = False,
    sync_dynamic: bool = False,
    rehearse: bool = False,
) -> Options:
    """Check the flags that `check` and `repair` share, and return them as `Options`."""
    pairs = [text.split("=") for text in renames or ()]
    if any(len(pair) != 2 or not all(pair) for pair in pairs):
        raise typer.BadParameter("write it as OLD=NEW, with two types", param_hint="--rename")
    if len({old for old, _ in pairs}) < len({(old, new) for old, new in pairs}):
        raise typer.BadParameter("one type cannot have two new names", param_hint="--rename")
    with as_usage("--from"):
        versions = old_versions(written_by)
    renamed = {pair[0]: pair[1] for pair in pairs}
    own = tuple(recipes or ())
    return Options(versions, own, renamed, live, recipes_only, sync_dynamic, rehearse)


def refuse_together(flag: str, others: dict[str, object]) -> None:
    """Exit with a usage error if any of the `others` is given along with `flag`."""
    for name, value in others.items():
        if value:
            raise typer.BadParameter(f"{flag} and {name} cannot be used together")
