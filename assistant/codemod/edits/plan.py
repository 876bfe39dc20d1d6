"""Every edit that a program needs for a release, and every site that is left for a person."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Final

from assistant.codemod.edits import config, mentions, names
from assistant.codemod.edits.catalogue import Catalogue, Change, name_in
from assistant.codemod.edits.constants import Constants
from assistant.codemod.edits.deployed import Deployed, Matcher
from assistant.codemod.edits.drafts import Drafter
from assistant.codemod.edits.flow import Flow
from assistant.codemod.edits.modules import sdk_names
from assistant.codemod.edits.origins import Sdk
from assistant.codemod.edits.patches import Leave, OverlapError, Patch, applied
from assistant.codemod.edits.reads import Reads, is_notable
from assistant.codemod.edits.sites import SiteEdit, edit_site
from assistant.codemod.edits.spelling import folded
from assistant.codemod.edits.supplying import IsPublic
from assistant.codemod.result import CodeNote
from assistant.codemod.syntax import python, typescript, yaml_program
from assistant.codemod.syntax.tree import Call, File, Member, Node, Object, ParseError
from assistant.model.urn import short_type

ENDINGS: Final = {
    "python": (".py",),
    "nodejs": (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"),
    "yaml": (),
}
"""The source files of each runtime that can be edited. A YAML program is its project file."""
_BY_HAND: Final = "Edit it by hand. `assistant forecast` lists the edits."


@dataclass
class Edits:
    texts: dict[str, str] = field(default_factory=dict)
    """The new text of each file that changes."""
    edited: list[CodeNote] = field(default_factory=list)
    left: list[CodeNote] = field(default_factory=list)
    warnings: list[CodeNote] = field(default_factory=list)


def plan_edits(
    sources: Mapping[str, str],
    catalogue: Catalogue,
    deployed: Sequence[Deployed] = (),
    *,
    settings: Mapping[str, str] | None = None,
    is_public: IsPublic = lambda value: True,
) -> Edits:
    """`sources` are the program's files, and `settings` those that hold only config."""
    result, files = Edits(), []
    for path, text in sorted({**(settings or {}), **sources}.items()):
        try:
            files.append(_parsed(path, text.encode(), program=path in sources))
        except (ParseError, RecursionError) as error:
            line, package = getattr(error, "line", 1), catalogue.new.package
            is_concerned = any(name in text for name in (*sdk_names(package), f"{package}:"))
            note = CodeNote(file=path, line=line, reason="it does not parse", advice=_BY_HAND)
            (result.left if is_concerned else result.warnings).append(note)
    _Planner(Flow(files, catalogue.new.package), catalogue, deployed, is_public, result).run()
    for notes in (result.edited, result.left, result.warnings):
        notes[:] = sorted(
            set(notes), key=lambda note: (note.file or "", note.line or 0, note.reason)
        )
    return result


def _parsed(path: str, data: bytes, *, program: bool) -> File:
    if path.endswith(ENDINGS["python"]):
        return python.parse(path, data)
    if path.endswith(ENDINGS["nodejs"]):
        return typescript.parse(path, data)
    return yaml_program.parse(path, data, program=program)


def _require_valid(file: File, data: bytes) -> None:
    if file.language == "python":
        python.check(data)
    elif file.language == "typescript":
        typescript.check(file.path, data)
    else:
        yaml_program.check(data)


def _note(node: Node, reason: str, advice: str = "") -> CodeNote:
    line = node.file.line(node.name_start if isinstance(node, Member) else node.start)
    return CodeNote(file=node.file.path, line=line, reason=reason, advice=advice)


class _Planner:
    def __init__(
        self,
        flow: Flow,
        catalogue: Catalogue,
        deployed: Sequence[Deployed],
        is_public: IsPublic,
        result: Edits,
    ) -> None:
        self.flow, self.catalogue, self.result = flow, catalogue, result
        self.deployed, self.is_public = deployed, is_public
        self.sites: dict[Call, Change] = {}
        self.patches: dict[File, list[Patch]] = defaultdict(list)
        self.renames: dict[File, dict[Node, str]] = defaultdict(dict)
        self.accounted: set[Node] = set()
        self.links: set[frozenset[File]] = set()
        """Files that one site's edit spans, and so are edited together or not at all."""
        self.sdk_names = [pair for file in flow.files for pair in self._sdk_names(file)]
        for file in flow.files:
            for call in file.calls:
                self._find_site(call)
        self.matcher = Matcher(flow, deployed, self.sites)

    def run(self) -> None:
        self._edit_sites()
        self._edit_mentions()
        self._edit_reads()
        self._edit_config()
        self._name_undeclared()
        self._name_old_tokens()
        texts = {file: self._text(file) for file in dict.fromkeys((*self.patches, *self.renames))}
        failed = {file for file, text in texts.items() if text is None}
        while linked := {file for pair in self.links if pair & failed for file in pair} - failed:
            failed |= linked
        for file, text in texts.items():
            if file in failed:
                self._leave_file(file)
            elif text is not None and text != file.data:
                self.result.texts[file.path] = text.decode()

    def _sdk_names(self, file: File) -> Iterable[tuple[Node, tuple[str, ...]]]:
        """Each mention that can be a name in the SDK."""
        imported = {one.local for one in file.imports if one.local}
        found: list[Node] = [one for one in file.names if one.name in imported or file.stars]
        found += [m for m in file.members if m.name[:1].isupper() or m.name.startswith("get")]
        used = {name.name for name in file.names}
        found += [one for one in file.imports if one.name and one.local not in used]
        for node in found:
            for origin in self.flow.origins(node):
                if isinstance(origin, Sdk) and origin.path:
                    yield node, origin.path

    def _find_site(self, call: Call) -> None:
        for origin in self.flow.origins(call.callee):
            if isinstance(origin, Sdk) and (change := self.catalogue.find(origin.path)):
                self.sites[call] = change
                self.accounted.add(call.callee)

    def _edit_sites(self) -> None:
        edits: dict[Call, SiteEdit] = {}
        for call, change in self.sites.items():
            try:
                if len(self.flow.origins(call.callee)) > 1 and (change.edits or change.renamed):
                    raise Leave("it can be one of several types")
                edits[call] = edit_site(
                    self.flow, call, change, self.matcher.at(call), self.is_public
                )
            except Leave as refusal:
                self._leave(call, refusal)
        while disputed := [call for call in edits if _is_disputed(edits[call], edits)]:
            for call in disputed:
                del edits[call]
                self._leave(
                    call, Leave("it shares its arguments with a site that is edited otherwise")
                )
        for call, edit in edits.items():
            self.accounted.update(edit.classes)
            self.links.update(frozenset({call.file, one.file}) for one in edit.shared)
            self.result.warnings += [_note(call, text) for text in edit.warnings]
            if not edit.is_empty:
                self.result.edited.append(_note(call, f"`{name_in(self.sites[call].token)}`"))
            for part in edit.parts:
                for patch in part.patches:
                    self.patches[patch.file].append(patch)
                for node, name in part.renames.items():
                    self.renames[node.file][node] = name
        left = defaultdict(list)
        for call in self.sites.keys() - edits.keys():
            left[call.file].append(call)
        # What stands inside a site that is left is part of that site.
        for node, _ in self.sdk_names:
            if any(call.start <= node.start < call.end for call in left.get(node.file, ())):
                self.accounted.add(node)

    def _leave(self, call: Call, refusal: Leave) -> None:
        change = self.sites[call]
        reason = f"`{name_in(change.token)}`: {refusal.reason}"
        advice = refusal.advice or change.advice
        advice = advice or " ".join(f"{r.reason}." for r in change.code_recipes if not r.patterns)
        self.result.left.append(_note(call.callee, reason, advice or _BY_HAND))

    def _edit_mentions(self) -> None:
        constants = Constants(self.flow, self.catalogue.change(self.catalogue.provider))
        for node, path in self.sdk_names:
            try:
                kind, edit = "constant", constants.edit(node, path)
                if edit is None and node not in self.accounted:
                    kind = "annotation"
                    edit = mentions.new_name(self.flow, self.catalogue, node, path)
            except Leave as refusal:
                self.result.left.append(_note(node, refusal.reason, refusal.advice or _BY_HAND))
                continue
            if isinstance(edit, Patch):
                self.patches[node.file].append(edit)
            elif edit:
                self.renames[node.file][node] = edit
            if edit:
                self.result.edited.append(_note(node, f"the {kind} `{path[-1]}`"))

    def _edit_reads(self) -> None:
        reads = Reads(self.flow, self.catalogue, self.matcher, self.is_public)
        named = (self.catalogue.find(path) for path in {path for _, path in self.sdk_names})
        used = {c.token: c for c in (*self.sites.values(), *named) if c}.values()
        changed = {name for change in used for name in reads.rules(change)}
        notable = {
            name: f"`{name_in(change.token)}`"
            for change in used
            for name, rule in reads.rules(change).items()
            if is_notable(change, rule)
        }
        for read in (member for file in self.flow.files for member in file.members):
            if folded(read.name) not in changed or read.in_type:
                continue
            try:
                edit = reads.edit(read)
            except Leave as refusal:
                self.result.left.append(_note(read, refusal.reason, refusal.advice))
                continue
            if edit:
                if edit.patch:
                    self.patches[read.file].append(edit.patch)
                    self.result.edited.append(_note(read, f"the read of `{read.name}`"))
                self.result.warnings += [_note(read, text) for text in edit.warnings]
            elif (owner := notable.get(folded(read.name))) and reads.is_untraced(read):
                reason = (
                    f"If this is a {owner}'s `{read.name}`, it is gone. It could not be traced."
                )
                self.result.warnings.append(_note(read, reason))
        for patch in reads.functions.patches():
            self.patches[patch.file].append(patch)

    def _edit_config(self) -> None:
        change, drafter = self.catalogue.change(self.catalogue.provider), Drafter(self.flow)
        for file in self.flow.files:
            keys = file.exports.get("config") if file.language == "yaml" else None
            for entry in keys.entries if isinstance(keys, Object) else ():
                try:
                    patches, warning = config.edit_key(drafter, keys, entry, change)  # type: ignore[arg-type]
                except Leave as refusal:
                    self.result.left.append(_note(entry, refusal.reason, refusal.advice))
                    continue
                if patches:
                    self.patches[file] += patches
                    self.result.edited.append(_note(entry, f"the config key `{entry.key}`"))
                    self.result.warnings += [_note(entry, warning)] if warning else []

    def _name_undeclared(self) -> None:
        """A library, or a folder outside the project, may declare resources too."""
        declared = {one for call in self.sites for one in self.matcher.at(call)}
        missing = defaultdict(set)
        for one in self.deployed:
            change = self.catalogue.change(one.resource.type)
            if (
                one.is_old
                and one not in declared
                and (change.renamed or change.edits or change.is_gone)
            ):
                missing[one.resource.type].add(one.name)
        for token, found in missing.items():
            listed = ", ".join(sorted(found)[:3]) + (" and more" if len(found) > 3 else "")
            reason = f"No code was found for the deployed `{short_type(token)}` {listed}."
            advice = "If a library declares it, edit or upgrade that."
            self.result.warnings.append(CodeNote(reason=reason, advice=advice))

    def _name_old_tokens(self) -> None:
        """A transform or a policy that tests for the old type would silently stop matching."""
        renamed = {change.token: change for change in self.sites.values() if change.renamed}
        for file in (file for file in self.flow.files if file.language != "yaml"):
            for token, change in renamed.items():
                for found in re.finditer(re.escape(token).encode() + rb"\b", file.data):
                    if "alias" not in file.before(found.start()).lower():
                        reason = f"The text `{token}` stays. The type is now `{change.new_token}`."
                        self.result.warnings.append(_note(Node(file, *found.span()), reason))

    def _text(self, file: File) -> bytes | None:
        patches = self.patches[file]
        try:
            patches += names.rename_patches(self.flow, file, self.renames[file], list(patches))
            data = applied(file.data, patches)
            _require_valid(file, data)
        except (Leave, OverlapError, ParseError):
            return None
        return data

    def _leave_file(self, file: File) -> None:
        reason = "its edits do not fit together, so none of them is made"
        self.result.left.append(CodeNote(file=file.path, line=1, reason=reason, advice=_BY_HAND))
        self.result.edited[:] = [note for note in self.result.edited if note.file != file.path]


def _is_disputed(edit: SiteEdit, edits: Mapping[Call, SiteEdit]) -> bool:
    return any(
        user not in edits or edits[user].edits_of(written) != edit.edits_of(written)
        for written, users in edit.shared.items()
        for user in users
    )
