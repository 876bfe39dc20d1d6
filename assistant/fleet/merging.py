"""Merges saved results. A shard or a stack that is missing from them is an error in the result."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from assistant.files.documents import read_json_object, validated
from assistant.model.errors import AssistantError, InputError
from assistant.model.report import Problem, Report, Shard, StackReport

_WHAT = "a result saved with --format json"


class ShardError(AssistantError):
    kind = "shard"


def merge_files(paths: Sequence[Path], *, only_drift: bool = False) -> Report:
    """Merge result files, and folders of them.

    An unreadable file becomes an error in the result.
    """
    reports, errors = [], []
    for path in paths:
        files = sorted(path.rglob("*.json")) if path.is_dir() else [path]
        if not files:
            errors.append(InputError(f"{path} holds no .json file"))
        for file in files:
            try:
                reports.append(_load(file, only_drift))
            except InputError as error:
                errors.append(error)
    if not reports:
        raise errors[0]
    merged = merge(reports)
    return merged.model_copy(update={"errors": (*map(Problem.of, errors), *merged.errors)})


def _load(file: Path, only_drift: bool) -> Report:
    report = validated(Report, read_json_object(file, _WHAT), file, _WHAT)
    if not report.stacks and not report.shard and not report.errors:
        raise InputError(f"{file} names no stack")
    if only_drift and any(not stack.drift and not stack.failing for stack in report.stacks):
        raise InputError(
            f"{file} is not a result of `assistant drift`, so it cannot be recorded or notified"
        )
    return report


def merge(reports: Sequence[Report]) -> Report:
    shards = [report.shard for report in reports if report.shard]
    errors: list[AssistantError] = list(_shard_errors(shards))
    by_label: dict[str, list[StackReport]] = {}
    for stack in (stack for report in reports for stack in report.stacks):
        same = by_label.setdefault(stack.label, [])
        same += [] if stack in same else [stack]
    errors += [
        ShardError(f"{label} has {len(found)} differing results", "Merge one run at a time.")
        for label, found in by_label.items()
        if len(found) > 1 and not all(stack.failing for stack in found)
    ]
    missing = ShardError("No result covers this stack", "Run its shard again.")
    for label in {label for shard in shards for label in shard.fleet} - by_label.keys():
        by_label[label] = [StackReport.failed(label, missing)]
    earlier = dict.fromkeys(problem for report in reports for problem in report.errors)
    return Report(
        stacks=tuple(stack for label in sorted(by_label) for stack in by_label[label]),
        errors=(*earlier, *map(Problem.of, errors)),
    )


def _shard_errors(shards: Sequence[Shard]) -> Iterator[ShardError]:
    totals = sorted({shard.total for shard in shards})
    if len(totals) > 1:
        splits = " and ".join(map(str, totals))
        yield ShardError(
            f"The results are from runs split into {splits} shards", "Merge one run at a time."
        )
    for total in totals:
        present = {shard.index for shard in shards if shard.total == total}
        if absent := [str(index) for index in range(1, total + 1) if index not in present]:
            which = f"Shard {absent[0]}" if len(absent) == 1 else f"Shards {', '.join(absent)}"
            verb = "is" if len(absent) == 1 else "are"
            yield ShardError(f"{which} of {total} {verb} missing", "See why that job failed.")
