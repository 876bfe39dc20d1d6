"""Lays out a bundle: for its sender to review, and as the text of an issue."""

from collections.abc import Iterator

from assistant.forecast.bundle import Bundle, BundleCase, PluginAnswer
from assistant.model.urn import short_type
from assistant.reports.outline import Code, Entry, Line, Page, Section, count, listing


def issue_page(bundle: Bundle) -> Page:
    first = bundle.cases[0]
    verb = "fails on" if first.bump.op == "error" else f"wants to {first.bump.op}"
    title: Line = [
        f"{bundle.provider} {bundle.version} {verb} an unchanged ",
        Code(short_type(first.type)),
        f" from {first.old}",
    ]
    versions = [f"Pulumi {bundle.pulumi}" if bundle.pulumi else "", bundle.plugin or ""]
    summary = [
        [
            "Each plugin got Check and Diff for the same stored state and the same inputs. "
            "Names and values are replaced, and the answers are those for the replaced ones."
        ],
        *([[f"State written with {', '.join(filter(None, versions))}."]] if any(versions) else []),
    ]
    steps = [
        Entry(["With the attached `state.json`, run ", Code(_command(bundle, "state.json"))]),
        Entry(["The plugin must configure itself, so give it credentials in the environment."]),
    ]
    if bundle.omitted_config:
        names = listing(bundle.omitted_config, len(bundle.omitted_config))
        steps.append(Entry(["Provider config that was left out: ", *names]))
    return Page(title, summary, [_cases(bundle), Section("To reproduce", steps)])


def contents_page(bundle: Bundle, folder: str) -> Page:
    kept = [
        Entry(["Types, top-level property names, versions, booleans, empties and small numbers."]),
        *(
            Entry([label, *listing(items, len(items))])
            for label, items in (
                ("Values: ", bundle.kept_values),
                ("Nested keys: ", bundle.kept_keys),
            )
            if items
        ),
    ]
    missing = [
        Entry([f"{item.stands_for:,} of ", Code(short_type(item.type)), f": {item.reason}"])
        for item in bundle.left_out
    ]
    files = [
        Entry(["`state.json` reproduces it: ", Code(_command(bundle, "state.json"))]),
        Entry(["`bundle.json` has the versions and the plugins' answers"]),
        Entry(["`issue.md` is the text for the provider's issue tracker"]),
    ]
    sections = [
        _cases(bundle),
        Section("Kept as it was", kept, "warning"),
        Section("Left out", missing, "warning"),
        Section("Files", files),
    ]
    return Page(
        ["Bundle in ", Code(folder)],
        [
            [f"It holds {count(len(bundle.cases), 'resource')}, checked to show the same fault."],
            ["Nothing was sent. Read the files before you share them."],
        ],
        [section for section in sections if section.entries],
        "good",
    )


def _command(bundle: Bundle, file: str) -> str:
    return f"assistant forecast {bundle.provider}@{bundle.version} --state {file}"


def _cases(bundle: Bundle) -> Section:
    entries = [
        Entry(
            [Code(case.name), " (", Code(case.type), f"), one of {case.stands_for:,} alike"],
            list(_details(case, bundle.version)),
        )
        for case in bundle.cases
    ]
    return Section("Cases", entries)


def _details(case: BundleCase, version: str) -> Iterator[Line]:
    yield [f"{case.old}: ", *_answer(case.baseline)]
    yield [f"{version}: ", *_answer(case.bump)]
    if case.repaired:
        edits = listing(case.repair, len(case.repair))
        yield [f"{version}, after the state edits ", *edits, ": ", *_answer(case.repaired)]
    yield ["inputs: ", Code(case.inputs)]
    yield ["outputs: ", Code(case.outputs)]


def _answer(answer: PluginAnswer) -> Line:
    if answer.error is not None:
        return ["error: ", Code(answer.error)]
    paths = sorted(filter(None, answer.changes), key=lambda path: not answer.changes[path])
    return [answer.op, *([", on ", *listing(paths, 12)] if paths else [])]
