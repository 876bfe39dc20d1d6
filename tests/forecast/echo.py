"""A forecast's sources with given schemas, and plugins that accept everything and change nothing.

Whatever such a forecast reports comes from the tool's own reading of schemas and state.
"""

from assistant.model.evidence import Answer, Ternary
from assistant.model.redaction import Redactor
from assistant.model.values import revealed, without_defaults
from assistant.upgrade.deployed import StateAndPlugins
from assistant.upgrade.options import silent


class EchoPlugin:
    """It reports each input that differs from the stored one, and never reads the cloud."""

    retired = frozenset()

    def __init__(self):
        self.solved = {}

    def ask(self, resource, inputs):
        return Answer(self.diff(resource, inputs).changes, checked=inputs)

    def diff(self, resource, inputs):
        stored, sent = (revealed(without_defaults(side)) for side in (resource.inputs, inputs))
        return Answer({(k,): False for k in sent.keys() & stored.keys() if sent[k] != stored[k]})

    def replaces(self, old):
        return Ternary.NO


class EchoPool:
    def __init__(self, schema_of):
        self._schema_of = schema_of

    def start_early(self, old, new):
        """An echo has no process to start."""

    def provider(self, release, entry, fallbacks=(), *, exact=False):
        return EchoPlugin()

    def schema(self, release, *, exact=False):
        return self._schema_of(release)


def echo_sources(state, schema_of):
    pool = EchoPool(schema_of)
    return StateAndPlugins("dev", "shop", state, Redactor(state), pool, silent, lambda target: ())
