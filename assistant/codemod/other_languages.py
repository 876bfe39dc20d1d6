"""What can be done for a program in Go, .NET or Java, whose syntax the codemod does not parse.

Go's import paths move to the new major version. All else is listed for a person.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from assistant.codemod.edits.catalogue import Catalogue, Change
from assistant.codemod.edits.deployed import Deployed
from assistant.codemod.edits.notes import Edits
from assistant.codemod.edits.outputs import output_rules
from assistant.codemod.edits.undeclared import edits_needed
from assistant.codemod.result import CodeNote, Hunk
from assistant.model.paths import format_path
from assistant.model.release import Release, version_key
from assistant.program.source import SOURCE_EXTENSIONS, file_and_line, source_of
from assistant.program.spelling import folded
from assistant.schemas.properties import differences
from assistant.schemas.tokens import SdkPath, name_in, sdk_path_of

_USE = re.compile(r"\bnew\s+([\w.]+)\s*\(|\b(\w+\.(?:New|Get|Lookup)\w+)\(|\b([\w.]+)\.Invoke")


def move_go_imports(texts: Mapping[str, str], catalogue: Catalogue, edits: Edits) -> None:
    """Moves the SDK's paths to the new major. The path of a module that is gone stays."""
    for path, text in texts.items():
        if not path.endswith((*SOURCE_EXTENSIONS["go"], "go.mod")):
            continue
        lines = text.split("\n")
        for index, new in enumerate(_with_new_go_paths(text, catalogue.new).split("\n")):
            if new == lines[index]:
                continue
            note = partial(CodeNote, file=path, line=index + 1)
            if not catalogue.moves.is_gone(modules := _go_modules(new)):
                lines[index] = new
                edits.touched.setdefault(path, []).append(Hunk(index, index + 1, index, index + 1))
                edits.edited.append(note(reason="the SDK's path"))
            elif not path.endswith("go.mod"):  # `go mod tidy` drops it there.
                reason = f"the new release has no module `{'/'.join(modules)}`"
                advice = f"Import the new release's `{modules[0]}`, with its default API version."
                if catalogue.moves.is_gone(modules[:1]):
                    advice = "Import the modules that its resources moved to."
                edits.left.append(note(reason=reason, advice=advice))
        if path in edits.touched:
            edits.texts[path] = "\n".join(lines)


def _go_modules(line: str) -> SdkPath:
    """`("s3",)` for a line with `…/sdk/v7/go/aws/s3`, and for one with `…-sdk/s3/v7`."""
    found = re.search(r"(?:/sdk(?:/v\d+)?/go/\w+|-sdk)/([\w/]+)", line)
    parts = found[1].split("/") if found else []
    is_major = line.count("-sdk/") and len(parts) > 1 and re.fullmatch(r"v\d{1,3}", parts[1])
    return (parts[0], *parts[2:]) if is_major else tuple(parts)


def _with_new_go_paths(text: str, new: Release) -> str:
    """A Go file or a `go.mod`, with the SDK's module at the new release. No line moves."""
    own, major = re.escape(new.package), version_key(new.version).major
    module = rf"[\w./-]+/pulumi-{own}(?:/sdk|-sdk/(?!v\d+\b)[\w-]+|-sdk)"
    suffix = f"/v{major}" if major > 1 else ""
    text = re.sub(
        rf'(?m)^((?:import)?[ \t]*(?:[\w.]+[ \t]+)?"{module})(?:/v\d+)?(?=[/"])',
        rf"\1{suffix}",
        text,
    )
    requirement = (
        rf"(?m)^((?:require)?[ \t]*{module})(?:/v\d+)? v[\w.+-]+(?![^\n]*(?:=>|// indirect))"
    )
    return re.sub(requirement + r"(?=\s|$)", rf"\1{suffix} v{new.version}", text)


def sites_in(
    texts: Mapping[str, str], catalogue: Catalogue, deployed: Sequence[Deployed]
) -> Iterator[CodeNote]:
    """Each line that seems to use a type, a function or an output which changed."""
    package = catalogue.new.package
    sdk = rf"(?i)pulumi[.-]{re.escape(package)}\b|pulumi\.{package.replace('-', '')}\b"
    used = {one.resource.type: catalogue.change(one.resource.type) for one in deployed}
    for path, text in texts.items():
        for number, change in _uses(text, catalogue) if re.search(sdk, text) else ():
            used[change.token] = change
            if summary := _summary(change):
                reason = f"`{name_in(change.token)}` changed: {summary}"
                yield CodeNote(file=path, line=number, reason=reason, advice=change.advice)
    rules = {name: (c, rule) for c in used.values() for name, rule in output_rules(c).items()}
    for path, text in texts.items():
        for number, line in enumerate(text.splitlines(), 1):
            for name in rules.keys() & set(map(folded, re.findall(r"\.(\w+)", line))):
                change, rule = rules[name]
                reason = f"If this reads a `{name_in(change.token)}`, its `{rule.path}` changed"
                advice = rule.advice or rule.warning or f"Read `{rule.to}`."
                yield CodeNote(file=path, line=number, reason=reason, advice=advice)


def _uses(text: str, catalogue: Catalogue) -> Iterator[tuple[int, Change]]:
    opened = re.findall(r"(?im)^(?:using|open|import) (?:com\.)?pulumi\.\w+\.(\w+)", text)
    aliases = dict(re.findall(r'(\w+)[ \t]+"[^"\n]*/pulumi-[^"\n]*/(\w+)"', text))
    for number, line in enumerate(text.splitlines(), 1):
        for found in _USE.finditer(line):
            *modules, name = next(filter(None, found.groups())).split(".")
            modules = [aliases.get(one, one) for one in modules]
            name = re.sub("^(Get|Lookup)", "get", name.removeprefix("New" * bool(found[2])))
            places = [modules[-2:], modules[-1:], *([one] for one in opened), []]
            changes = (catalogue.find((*place, name)) for place in places)
            if change := next(filter(None, changes), None):
                yield number, change


def _summary(change: Change) -> str:
    if change.is_gone:
        return "the new release does not have it"
    parts = [f"it is now `{'.'.join(sdk_path_of(change.new_token))}`"] * change.renamed
    steps = [step for recipe in change.all_recipes for step in recipe.steps]
    parts += [step.rstrip(".") for step in steps]
    if change.old and change.new and not change.is_new:
        found = differences(change.old.inputs, change.new.inputs, enters=lambda at, _: not at)
        names = ", ".join(dict.fromkeys(f"`{format_path(one.path[:1])}`" for one in found))
        parts += [f"check the inputs {names}"] * bool(names)
    return ", and ".join(parts)


def sites_in_state(
    runtime: str, catalogue: Catalogue, deployed: Sequence[Deployed]
) -> Iterator[CodeNote]:
    """The edits that the deployed resources need, at the lines that state has for them."""
    for one in deployed:
        if advice := edits_needed(catalogue, one):
            file, line = file_and_line(source_of(one.resource))
            reason = f"`{one.resource.type}`: a {runtime} program is edited by hand"
            yield CodeNote(file=file, line=line, reason=reason, advice=advice)
