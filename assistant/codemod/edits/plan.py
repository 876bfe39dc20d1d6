"""Every edit that a program needs for a release, and every site that is left for a person."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import product

from assistant.codemod.edits import config, library, mentions, names
from assistant.codemod.edits.catalogue import Catalogue, Change
from assistant.codemod.edits.constants import Constants
from assistant.codemod.edits.context import Context, IsPublic
from assistant.codemod.edits.deploy_between import deployments_between
from assistant.codemod.edits.deployed import Deployed, Matcher
from assistant.codemod.edits.drafts import Drafter
from assistant.codemod.edits.flow import Flow
from assistant.codemod.edits.modules import Folders
from assistant.codemod.edits.notes import (
    BY_HAND,
    Edits,
    Unread,
    imports_of_gone_modules,
    note_at,
    unread_files,
)
from assistant.codemod.edits.origins import Sdk
from assistant.codemod.edits.reads import Reads
from assistant.codemod.edits.sites import SiteEdit, edit_site
from assistant.codemod.edits.splitting import split_site, splitting_recipe
from assistant.codemod.edits.transforms import stale_tests
from assistant.codemod.edits.undeclared import undeclared
from assistant.codemod.edits.untraced import Untraced
from assistant.codemod.languages import YAML, language_of
from assistant.codemod.result import CodeNote
from assistant.codemod.syntax.patches import Leave, OverlapError, Patch, applied
from assistant.codemod.syntax.tree import Call, File, Function, Member, Node, Object, ParseError
from assistant.model.paths import format_path
from assistant.program.spelling import folded
from assistant.schemas.tokens import SdkPath, modules_of, name_in


def plan_edits(
    sources: Mapping[str, str],
    catalogue: Catalogue,
    deployed: Sequence[Deployed] = (),
    *,
    settings: Mapping[str, str] | None = None,
    is_public: IsPublic = lambda value: True,
    folders: Folders | None = None,
    unread: Sequence[Unread] = (),
    unread_stacks: Sequence[str] = (),
) -> Edits:
    """`sources` are the program's files, and `settings` those that hold only config."""
    files, unread = [], list(unread)
    for path, text in sorted({**(settings or {}), **sources}.items()):
        parse = language_of(path).parse if path in sources else YAML.parse_config
        try:
            files.append(parse(path, text.encode()))
        except (ParseError, RecursionError) as error:
            line = getattr(error, "line", 1)
            unread.append(Unread(path, "it does not parse", text.encode(), line))
    flow = Flow(files, catalogue.new.package, folders)
    result = _Planner(Context(flow, catalogue, is_public, unread_stacks), deployed).run(unread)
    for notes in (result.edited, result.left, result.warnings):
        notes[:] = sorted(
            set(notes), key=lambda note: (note.file or "", note.line or 0, note.reason)
        )
    result.renames[:] = dict.fromkeys(result.renames)
    return result


class _Planner:
    def __init__(self, context: Context, deployed: Sequence[Deployed]) -> None:
        flow = self.flow = context.flow
        self.context, self.catalogue, self.result = context, context.catalogue, Edits()
        self.deployed = deployed
        self.sites: dict[Call, Change] = {}
        self.patches: dict[File, list[Patch]] = defaultdict(list)
        self.renames: dict[File, dict[Node, SdkPath]] = defaultdict(dict)
        self.accounted: set[Node] = set()
        self.links: set[frozenset[File]] = set()
        """Files that one site's edit spans, and so are edited together or not at all."""
        self.sdk_names = [pair for file in flow.files for pair in self._sdk_names(file)]
        for file in flow.files:
            for call in file.calls:
                self._find_site(call)
        self.matcher = Matcher(flow, deployed, self.sites)
        self.reads = Reads(context, self.matcher)

    @cached_property
    def without_code(self) -> list[Deployed]:
        declared = {one for call in self.sites for one in self.matcher.at(call)}
        missing = (one for one in self.deployed if one not in declared)
        # A resource that was split has no code of its own. `handover` says what it still needs.
        return [o for o in missing if not splitting_recipe(self.catalogue.change(o.resource.type))]

    @cached_property
    def used(self) -> list[Change]:
        """The types and functions that the program names, or that state shows it has."""
        named = (self.catalogue.find(path) for path in {path for _, path in self.sdk_names})
        elsewhere = map(self.catalogue.change, {one.resource.type for one in self.without_code})
        found = {c.token: c for c in (*self.sites.values(), *named, *elsewhere) if c}
        return [found[token] for token in sorted(found)]

    def run(self, unread: Sequence[Unread]) -> Edits:
        self._edit_sites()
        self._edit_mentions()
        self._edit_reads()
        self._edit_config()
        self.result.left += imports_of_gone_modules(self.context)
        outputs = {rule.path for change in self.used for rule in self.reads.rules(change).values()}
        for note, matters in unread_files(unread, self.catalogue.new.package, outputs):
            (self.result.left if matters else self.result.warnings).append(note)
        for note, is_editable in undeclared(self.catalogue, self.without_code):
            (self.result.left if is_editable else self.result.warnings).append(note)
        self.result.warnings += deployments_between(self.catalogue, self.deployed)
        for node, reason in stale_tests(self.flow, self.used):
            self.result.left.append(note_at(node, reason, "Use the new name there."))
        texts = {file: self._text(file) for file in dict.fromkeys((*self.patches, *self.renames))}
        failed = {file for file, text in texts.items() if text is None}
        while linked := {file for pair in self.links if pair & failed for file in pair} - failed:
            failed |= linked
        for file, text in texts.items():
            if file in failed:
                self._leave_file(file)
            elif text is not None and text != file.data:
                self.result.texts[file.path] = text.decode()
        return self.result

    def _sdk_names(self, file: File) -> Iterable[tuple[Node, SdkPath]]:
        """Each mention that can be a name in the SDK."""
        imported = {one.local for one in file.imports if one.local}
        found: list[Node] = [one for one in file.names if one.name in imported or file.stars]
        found += [
            m for m in file.members if m.name[:1].isupper() or m.name.startswith(("get", "list"))
        ]
        used = {name.variable for name in file.names} - {None}
        unused = (one for one in file.imports if one.parent not in used)
        found += [one for one in unused if one.name or one.statement]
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
            if self._replace_function(call, change):
                continue
            try:
                if len(self.flow.origins(call.callee)) > 1 and (change.edits or change.renamed):
                    raise Leave("it can be one of several types")
                edit_call = split_site if splitting_recipe(change) else edit_site
                edits[call] = edit_call(self.context, call, change, self.matcher.at(call))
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
            urns = [one.resource.urn for one in self.matcher.at(call)] if edit.supplied else []
            self.result.supplied.update(product(urns, map(format_path, edit.supplied)))
            self.links.update(frozenset({call.file, one.file}) for one in edit.shared)
            self.result.warnings += [note_at(call, text) for text in edit.warnings]
            for file, function in edit.functions:
                self.reads.functions.add(file, function)
                self.result.warnings.append(note_at(call, function.warning))
            if not edit.is_empty:
                self.result.edited.append(note_at(call, f"`{name_in(self.sites[call].token)}`"))
            for part in edit.parts:
                for patch in part.patches:
                    self.patches[patch.file].append(patch)
                for node, name in part.renames.items():
                    self.renames[node.file][node] = name
        # What stands inside a site that is left is part of that site.
        for node, _ in self.sdk_names:
            if any(call not in edits for call in self._sites_around(node)):
                self.accounted.add(node)

    def _replace_function(self, call: Call, change: Change) -> bool:
        """Calls a recipe's function in place of one that is gone, where that can be written."""
        replacement = next((r.replacement for r in change.code_recipes if r.replacement), None)
        replaced = self.reads.functions.replace(call, replacement) if replacement else None
        if replaced:
            self.patches[call.file].append(replaced[0])
            self.result.edited.append(note_at(call, f"`{name_in(change.token)}`"))
            self.result.warnings.append(note_at(call, replaced[1]))
        return replaced is not None

    def _sites_around(self, node: Node) -> Iterable[Call]:
        """Those in whose arguments the node is written, the nearest first."""
        user: object = node
        while isinstance(user, Node) and not isinstance(user, Function):
            if isinstance(user, Call) and user in self.sites:
                yield user
            user = user.parent

    def _leave(self, call: Call, refusal: Leave) -> None:
        change = self.sites[call]
        reason = f"`{name_in(change.token)}`: {refusal.reason}"
        advice = refusal.advice or change.advice
        advice = advice or " ".join(f"{r.reason}." for r in change.code_recipes if not r.patterns)
        self.result.renames += refusal.renames
        note = note_at(call.callee, reason, advice or BY_HAND)
        self.result.left.append(note)
        self.result.spans[call.file.path, note.line or 0] = call.file.line(call.end)

    def _edit_mentions(self) -> None:
        constants = Constants(self.context)
        for node, path in self.sdk_names:
            try:
                kind, edit = "constant", constants.edit(node, path)
                if edit is None and node not in self.accounted:
                    sites = (self.sites[call] for call in self._sites_around(node))
                    near = next((modules_of(site.new_token) for site in sites), None)
                    kind, edit = "name", mentions.new_path(self.context, node, path, near)
            except Leave as refusal:
                self.result.left.append(note_at(node, refusal.reason, refusal.advice or BY_HAND))
                continue
            if isinstance(edit, Patch):
                self.patches[node.file].append(edit)
            elif edit:
                self.renames[node.file][node] = edit
            if edit:
                self.result.edited.append(note_at(node, f"the {kind} `{path[-1]}`"))

    def _edit_reads(self) -> None:
        reads, left = self.reads, self.result.left
        untraced = Untraced(self.context, reads, self.used, self.without_code)
        changed = {name for change in self.used for name in reads.rules(change)}
        nested = {
            folded(name)
            for change in self.used
            for name, shape in (change.old.outputs.properties.items() if change.old else ())
            if shape.kind in ("object", "array")
        }
        for file in self.flow.files:
            for read in (*file.members, *library.reads_by_name(file)):
                name = "" if read.in_type else folded(read.name)
                for inner, how in (
                    reads.inner_changes(read) if name in nested and name not in changed else ()
                ):
                    reason = f"`{inner.name}` inside the output `{read.name}` {how}"
                    left.append(note_at(inner, reason, "Read what replaced it."))
                if name in changed:
                    self._edit_read(read, untraced)
            for node, reason in untraced.by_computed_name(file):
                left.append(note_at(node, reason, "Check that it is none of those."))
        for patch in reads.functions.patches():
            self.patches[patch.file].append(patch)

    def _edit_read(self, read: Member, untraced: Untraced) -> None:
        try:
            edit = self.reads.edit(read)
            if edit is None:
                untraced.require_unrelated(read)
                return
        except Leave as refusal:
            self.result.renames += refusal.renames
            self.result.left.append(note_at(read, refusal.reason, refusal.advice))
            return
        if edit.patch:
            self.patches[read.file].append(edit.patch)
            self.result.edited.append(note_at(read, f"the read of `{read.name}`"))
        self.result.warnings += [note_at(read, text) for text in edit.warnings]

    def _edit_config(self) -> None:
        change, drafter = self.catalogue.change(self.catalogue.provider), Drafter(self.flow)
        for file in self.flow.files:
            keys = file.exports.get("config") if file.language is YAML else None
            for entry in keys.entries if isinstance(keys, Object) else ():
                try:
                    patches, warning = config.edit_key(drafter, keys, entry, change)  # type: ignore[arg-type]
                except Leave as refusal:
                    self.result.left.append(note_at(entry, refusal.reason, refusal.advice))
                    continue
                if patches:
                    self.patches[file] += patches
                    self.result.edited.append(note_at(entry, f"the config key `{entry.key}`"))
                    self.result.warnings += [note_at(entry, warning)] if warning else []

    def _text(self, file: File) -> bytes | None:
        patches = self.patches[file]
        try:
            patches += names.rename_patches(self.context, file, self.renames[file], list(patches))
            data, self.result.touched[file.path] = applied(file, patches)
            file.language.check(file.path, data)
        except (Leave, OverlapError, ParseError):
            return None
        return data

    def _leave_file(self, file: File) -> None:
        reason = "its edits do not fit together, so none of them is made"
        self.result.left.append(CodeNote(file=file.path, line=1, reason=reason, advice=BY_HAND))
        self.result.edited[:] = [note for note in self.result.edited if note.file != file.path]


def _is_disputed(edit: SiteEdit, edits: Mapping[Call, SiteEdit]) -> bool:
    return any(
        user not in edits or edits[user].edits_of(written) != edit.edits_of(written)
        for written, users in edit.shared.items()
        for user in users
    )
