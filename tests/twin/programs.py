"""Generates programs, and a user's edits to them. A seed decides every choice."""

from dataclasses import dataclass, field, replace

_USUAL_OPTIONAL_INPUTS = 4


@dataclass(frozen=True, eq=False)
class Kind:
    """A resource type, with values for its inputs. Zeros and defaults are among the values."""

    token: str
    required: dict
    optional: dict = field(default_factory=dict)
    output: str = "id"
    """An output that is text, for other resources to read."""
    link: str | None = None
    """An input that takes any text: another's output, or a secret. `a.b` is a key of a map."""
    parent: tuple | None = None
    """What it must be created in: its own input, that resource's kind, and the output to read."""
    exports: tuple = ()
    """The properties that a stack output may read. One that is listed twice is read more often."""
    renamed: dict = field(default_factory=dict)
    """The new release's names for such properties."""
    hand_edits: tuple = ()
    """Calls to the server that change such an object behind Pulumi's back."""


@dataclass(frozen=True)
class Node:
    name: str
    kind: Kind = field(repr=False)
    inputs: dict
    secret: str | None = None
    source: str | None = None
    """The `key` of the resource whose output it reads."""
    parent: str | None = None
    """The `key` of the resource that it is created in."""
    inside_apply: bool = False
    grouped: bool = False
    explicit: bool = False
    ignore_changes: tuple = ()
    replace_on_changes: tuple = ()
    protect: bool = False
    was: tuple | None = None
    """The name that it was deployed under, and whether that was in the component."""

    @property
    def key(self):
        """Its first name, which identifies it before and after an edit."""
        return self.was[0] if self.was else self.name

    def inputs_with(self, text):
        """Its inputs, with this secret or output in the one that takes any text."""
        if text is None or not self.kind.link:
            return self.inputs
        name, _, key = self.kind.link.partition(".")
        return self.inputs | {name: {**self.inputs.get(name, {}), key: text} if key else text}


@dataclass(frozen=True)
class Case:
    before: tuple
    after: tuple
    edits: tuple = ()
    """A name for each edit, to show what a run has covered."""


class Generator:
    def __init__(self, kinds, random, *, in_python=True):
        """Only a Python program can have a component, or create a resource inside `apply()`."""
        self._kinds, self._random, self._in_python = kinds, random, in_python
        self._share_on_explicit_provider = random.choice([0, 0, 0, 0, 0.5, 1])
        self._made = 0

    def case(self, sizes=(2, 3, 4, 5), edit_counts=(1, 2, 3)):
        before = ()
        for _ in range(self._random.choice(sizes)):
            before = self._with_new(self._random.choice(self._kinds), before)
        after, labels = before, []
        for _ in range(self._random.choice(edit_counts)):
            label, after = self._edited(after)
            labels.append(label)
        return Case(before, after, tuple(labels))

    def _one_in(self, count):
        return self._random.randrange(count) == 0

    def _with_new(self, kind, program):
        choice, parent = self._random.choice, None
        if kind.parent:
            program = self._with_new(kind.parent[1], program)
            parent = program[-1].key
        share = min(0.5, _USUAL_OPTIONAL_INPUTS / max(1, len(kind.optional)))
        optional = {k: pool for k, pool in kind.optional.items() if self._random.random() < share}
        names = sorted({*kind.required, *kind.optional})
        how = choice(["plain", "plain", "secret", "reads", "apply" if self._in_python else "plain"])
        linked = how in ("reads", "apply") and program and (kind.link or how == "apply")
        node = Node(
            f"r{self._made}",
            kind,
            {key: choice(pool) for key, pool in (kind.required | optional).items()},
            secret="s3cr3t-one" if how == "secret" and kind.link else None,
            source=choice(program).key if linked else None,
            parent=parent,
            inside_apply=bool(linked) and how == "apply",
            grouped=self._in_python and self._one_in(5),
            explicit=self._random.random() < self._share_on_explicit_provider,
            ignore_changes=(choice(names),) if self._one_in(7) else (),
            replace_on_changes=(choice(names),) if self._one_in(7) else (),
            protect=self._one_in(9),
        )
        self._made += 1
        return (*program, node)

    def _edited(self, program):
        """One edit: its name, and the program after it."""
        node = self._random.choice(program)
        choices = ["input"] * 5 + ["add"]
        choices += ["rotate-secret"] * 4 if node.secret else []
        if node.was is None:
            choices += ["rename", "move"] if self._in_python else ["rename"]
        is_read = any(node.key in (other.source, other.parent) for other in program)
        choices += ["delete"] if not (is_read or node.protect) and len(program) > 1 else []
        label = self._random.choice(choices)
        if label == "add":
            return label, self._with_new(self._random.choice(self._kinds), program)
        if label == "delete":
            return label, tuple(other for other in program if other is not node)
        if label == "input":
            label, changed = self._with_another_input(node)
        elif label == "rotate-secret":
            changed = replace(node, secret=node.secret + "-rotated")
        elif label == "rename":
            changed = replace(node, name=f"{node.name}-renamed", was=(node.name, node.grouped))
        else:
            changed = replace(node, grouped=not node.grouped, was=(node.name, node.grouped))
        return label, tuple(changed if other is node else other for other in program)

    def _with_another_input(self, node):
        pools = node.kind.required | {k: [*pool, None] for k, pool in node.kind.optional.items()}
        editable = [key for key, pool in pools.items() if len(pool) > 1]
        # People edit the inputs that they have written more often than they add one.
        key = self._random.choice(editable + [key for key in editable if key in node.inputs] * 2)
        old = node.inputs.get(key)
        new = self._random.choice([value for value in pools[key] if value != old])
        inputs = {k: v for k, v in (node.inputs | {key: new}).items() if v is not None}
        return _label(old, new), replace(node, inputs=inputs)


def _label(old, new):
    if new is None:
        return "remove"
    if old is None:
        return "set" if new else "set-zero"
    if isinstance(old, list) and sorted(map(str, old)) == sorted(map(str, new)):
        return "reorder-items"
    if isinstance(old, list):
        return "edit-item" if len(old) == len(new) else "add-or-drop-item"
    if isinstance(old, dict) and [*old.values()] == [*new.values()] == [{}]:
        return "swap-block"
    return "change" if new else "change-to-zero"
