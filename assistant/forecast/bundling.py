"""`bundle`: anonymizes one resource for each kind of fault, and checks that it still shows."""

import json
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Final

from assistant.forecast.anonymizer import Aliases, Anonymizer, nested_keys, texts_in
from assistant.forecast.bundle import Bundle, BundleCase, LeftOut, PluginAnswer
from assistant.forecast.evidence import ForecastEvidence, look_ahead
from assistant.forecast.forecasting import report_of
from assistant.model.errors import InputError
from assistant.model.evidence import Answer, Trial
from assistant.model.paths import format_path
from assistant.model.provider_config import BOOKKEEPING
from assistant.model.redaction import Redactor
from assistant.model.release import Release
from assistant.model.report import cohorts, stored_urn
from assistant.model.state import Resource, State
from assistant.model.urn import PROVIDER_PREFIX, STACK_TYPE, name_of, package_of
from assistant.model.values import INTERNAL, META, Properties, Secret, has_secret, masked, walk
from assistant.plugins.releases import is_on_public_registry
from assistant.repairs.guards import beyond
from assistant.upgrade.deployed import StateAndPlugins
from assistant.upgrade.options import Options

_PREFIX: Final = "urn:pulumi:repro::repro::"
_MOST_ROUNDS: Final = 8
_TRIES: Final = 3
_WORD = re.compile(r"[\w-]+")
_LETTERS = re.compile(r"\b[A-Za-z]+\b")
_PROPERTY_NAME = re.compile(r"[a-z][A-Za-z0-9_]{0,63}")
_CREDENTIAL = re.compile(r"(?i)token|secret|password|(?:api|access)key")


def bumped_release(sources: StateAndPlugins) -> tuple[str, str]:
    """The one provider whose declared version differs from state's. Raises InputError."""
    used = {entry.provider for entry in sources.state.by_urn.values() if entry.is_managed}
    stored = [entry.release for key, entry in sources.state.providers.items() if key in used]
    bumps = {
        (new.package, new.version)
        for new in sources.declared()
        for old in stored
        if old.package == new.package and old.version != new.version
    }
    if len(bumps) != 1:
        raise InputError(
            "Several providers are bumped" if bumps else "No bump was found",
            "Name the release, as in `assistant bundle cloudflare@4.15.0`.",
        )
    return bumps.pop()


def bundled(
    sources: StateAndPlugins,
    package: str,
    version: str,
    options: Options,
    keep: Collection[str] = (),
) -> tuple[Bundle, State]:
    """The bundle and its state file. Raises InputError if no fault shows once anonymized."""
    sources.progress(f"Asking the plugins about {package} {version}")
    ahead = look_ahead(sources, package, version, options)
    if ahead.errors:
        raise ahead.errors[0]
    if unknown := {*keep} - {name for e in ahead.resources for name in (*e.inputs, *e.outputs)}:
        raise InputError(f"No resource has the property {min(unknown)!r}", "Check --keep.")
    groups = _faulty_groups(ahead)
    aliases = Aliases(ahead.resources)
    found: list[_Anonymized] = []
    left_out: list[LeftOut] = []
    for group in groups:
        sources.progress(f"Anonymizing case {len(found) + len(left_out) + 1} of {len(groups)}")
        sample = min(
            group, key=lambda entry: (has_secret(entry.inputs), len([*walk(entry.inputs)]))
        )
        urn = f"{_PREFIX}{sample.type}::case{len(found) + 1}"
        search = _KeptValueSearch(
            ahead, options, sample, urn, Anonymizer(aliases, sources.redactor, (), (), keep)
        )
        if result := search.fit(len(group)):
            found.append(result)
        else:
            reason = "the fault does not show once its values are replaced"
            left_out.append(LeftOut(type=sample.type, stands_for=len(group), reason=reason))
    if not found:
        raise InputError(
            "The fault does not show once the values are replaced, so no bundle was written",
            "If it depends on a value that you can share, name its property with --keep.",
        )
    return _assembled(ahead, found, left_out)


def _faulty_groups(ahead: ForecastEvidence) -> list[list[Resource]]:
    """Group the resources on which only the new plugin fails or plans a change, by fault."""

    def faulty(urn: str) -> bool:
        if not ahead.judged(urn):
            return False
        trial = ahead.trials[urn]
        return trial.bump.error is not None or bool(beyond(trial.bump, trial.baseline))

    findings = [f for f in report_of(ahead).findings if faulty(stored_urn(f))]
    if not findings:
        raise InputError(
            f"{ahead.package} {ahead.version} shows no change or error that the old plugin "
            "does not, so there is nothing to report",
            "See `assistant forecast`.",
        )
    stored = ahead.sources.state.by_urn
    return [[stored[stored_urn(f)] for f in group] for group in cohorts(findings)]


@dataclass(frozen=True)
class _Anonymized:
    resource: Resource
    trial: Trial
    anonymizer: Anonymizer
    stands_for: int


@dataclass(frozen=True)
class _KeptValueSearch:
    """Finds the fewest keys and values that a resource must keep for its fault to show."""

    ahead: ForecastEvidence
    options: Options
    original: Resource
    urn: str
    plain: Anonymizer

    def fit(self, stands_for: int) -> _Anonymized | None:
        trial, schema_of = self.ahead.trials[self.original.urn], self.ahead.schema_of
        sides = ((trial.old, self.original.type), (trial.new, trial.new_type))
        schemas = [found for r, token in sides if (found := schema_of(r).resource(token))]
        keys = set(filter(_PROPERTY_NAME.fullmatch, nested_keys(self.original, schemas)))
        words = self._words(keys)
        # A key or value is kept only if replacing it changes the plugin's answer. Then it is one
        # that the plugin knows, and not the user's own data.
        for chosen in (keys, words):
            if not self._reproduces(self._try(keys, words)):
                return None
            for item in sorted(chosen):
                chosen.remove(item)
                # Some plugins vary their answers, so one different answer is no reason to keep it.
                if not any(self._reproduces(self._try(keys, words)) for _ in range(_TRIES)):
                    chosen.add(item)
        final = self._try(keys, words)
        return replace(final, stands_for=stands_for) if self._reproduces(final) else None

    def _reproduces(self, attempt: _Anonymized) -> bool:
        both = [[e.urn, e.id, e.inputs, e.outputs] for e in (self.original, attempt.resource)]
        quotable = {word for text in texts_in(both) for word in _LETTERS.findall(text)}
        wanted = self.ahead.trials[self.original.urn]
        return _fault(attempt.trial, quotable) == _fault(wanted, quotable)

    def _words(self, keys: set[str]) -> set[str]:
        """The resource's values that the plugin itself names, in an error or as a default."""
        original = self.original
        own = set(texts_in([original.inputs, original.outputs])) - keys - {name_of(original.urn)}
        provider = self.ahead.sources.state.providers[original.provider]
        own -= {word for text in texts_in(provider.inputs) for word in (text, *_WORD.findall(text))}
        words: set[str] = set()
        for _ in range(_MOST_ROUNDS):
            attempt = self._try(keys, words)
            trial = attempt.trial
            named = own & {w for a in (trial.baseline, trial.bump) for w in _said(a)}
            if self._reproduces(attempt) or named <= words:
                break
            words |= named
        return words

    def _try(self, keys: set[str], words: set[str]) -> _Anonymized:
        anonymizer = replace(self.plain, keys=frozenset(keys), words=frozenset(words), kept=set())
        resource = anonymizer.resource(self.original, self.urn, self.original.provider)
        sources = self.ahead.sources
        # The provider's config stays real: a made-up API address could belong to someone else.
        state = State((sources.state.providers[resource.provider], resource))
        ahead = look_ahead(
            replace(sources, state=state), self.ahead.package, self.ahead.version, self.options
        )
        if ahead.errors:
            raise ahead.errors[0]
        return _Anonymized(resource, ahead.trials[self.urn], anonymizer, 1)


def _said(answer: Answer) -> Iterator[str]:
    yield from _WORD.findall(answer.error or "")
    yield from texts_in(answer.checked)


def _fault(trial: Trial, quotable: set[str]) -> object:
    """Describe a fault by the plugins' answers, without the values that those may quote."""
    answers = (trial.baseline, trial.bump, trial.outcome)
    return trial.void, [
        (
            answer.op,
            answer.rejected_inputs,
            set(_LETTERS.findall(answer.error or "")) - quotable,
            {(path[:1], replaces) for path, replaces in answer.changes.items()},
        )
        for answer in answers
    ]


def _assembled(
    ahead: ForecastEvidence, found: Sequence[_Anonymized], left_out: Sequence[LeftOut]
) -> tuple[Bundle, State]:
    stored = ahead.sources.state
    providers: dict[str, Resource] = {}
    omitted: set[str] = set()
    for item in found:
        if (reference := item.resource.provider) not in providers:
            original = stored.providers[reference]
            providers[reference] = _bare_provider(original, item.trial.old, len(providers) + 1)
            shown = {k for k, v in providers[reference].inputs.items() if not has_secret(v)}
            omitted |= original.inputs.keys() - shown - {*BOOKKEEPING}
    resources = [
        item.resource.with_fields(provider=providers[item.resource.provider].reference)
        for item in found
    ]
    root = Resource(f"{_PREFIX}{STACK_TYPE}::repro-repro", STACK_TYPE, fields={"custom": False})
    state = State((root, *providers.values(), *resources), {"version": 3})
    # The answers are about anonymized values, but a plugin may also quote its own config.
    config = [
        Secret(value)
        for entry in stored.providers.values()
        for key, value in entry.inputs.items()
        if key not in BOOKKEEPING and value not in ("true", "false")
    ]
    redactor = Redactor(state, config)
    base = found[0].trial.new.parameterization
    cli = re.match(r"v?(\d+\.\d+\.\d+)", stored.written_by)
    bundle = Bundle(
        provider=ahead.package,
        version=ahead.version,
        plugin=f"{base.plugin} {base.version}" if base else None,
        pulumi=cli[1] if cli else "",
        cases=tuple(_case(item, ahead.sources.redactor, redactor) for item in found),
        left_out=tuple(left_out),
        kept_values=tuple(sorted({text for item in found for text in item.anonymizer.kept})),
        kept_keys=tuple(sorted({key for item in found for key in item.anonymizer.keys})),
        omitted_config=tuple(sorted(omitted)),
    )
    return bundle, state


def _bare_provider(original: Resource, release: Release, number: int) -> Resource:
    """Keep the version and true/false settings, blank the credentials, and drop the rest."""
    config: Properties = {"version": release.version}
    if base := release.parameterization:
        if not is_on_public_registry(release):
            raise InputError(
                f"{release} is from a private registry, whose address the bundle would show"
            )
        config[INTERNAL] = {
            "name": base.plugin,
            "version": base.version,
            "parameterization": base.value,
        }
    for key, value in original.inputs.items():
        if isinstance(value, bool) or value in ("true", "false"):
            config[key] = value
        elif _CREDENTIAL.search(key):
            config[key] = Secret(ciphertext="removed")
    token = f"{PROVIDER_PREFIX}{package_of(original.type)}"
    fields = {"custom": True, "id": f"00000000-0000-0000-0000-{number:012}"}
    return Resource(f"{_PREFIX}{token}::provider{number}", token, config, config, fields)


def _case(item: _Anonymized, secrets: Redactor, redactor: Redactor) -> BundleCase:
    resource, trial = item.resource, item.trial

    def shown(answer: Answer) -> PluginAnswer:
        return PluginAnswer(
            op=answer.op,
            changes={
                format_path(path): flag for path, flag in sorted(answer.changes.items(), key=str)
            },
            error=answer.error and redactor.message(secrets.text(answer.error)),
        )

    edits = trial.candidate.edits if trial.candidate else ()
    marker = {META: resource.outputs[META]} if META in resource.outputs else {}
    return BundleCase(
        name=name_of(resource.urn),
        type=resource.type,
        stands_for=item.stands_for,
        old=trial.old.version,
        baseline=shown(trial.baseline),
        bump=shown(trial.bump),
        repaired=shown(trial.candidate.answer) if trial.candidate else None,
        repair=tuple(
            f"{edit.op} {edit.side}.{edit.path}" + (f" {edit.value}" if edit.op == "marker" else "")
            for edit in edits
        ),
        inputs=json.dumps(masked(resource.inputs), sort_keys=True),
        outputs=json.dumps(masked(resource.outputs) | marker, sort_keys=True),
    )
