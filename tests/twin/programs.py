"""Programs and edits to them, as Hypothesis generates them."""

from dataclasses import dataclass, field, replace

from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st


@dataclass(frozen=True)
class Kind:
    """A resource type, with values for its inputs. Zeros and defaults are among the values."""

    token: str
    required: dict
    optional: dict = field(default_factory=dict)
    output: str = "id"
    """An output that is text, for other resources to read."""
    link: str | None = None
    """An input that takes any text: another's output, or a secret. `a.b` is a key of a map."""


@dataclass(frozen=True)
class Node:
    name: str
    kind: Kind = field(repr=False)
    inputs: dict
    secret: str | None = None
    source: str | None = None
    """The resource whose output it reads."""
    inside_apply: bool = False
    grouped: bool = False
    explicit: bool = False
    ignore_changes: tuple = ()
    replace_on_changes: tuple = ()
    protect: bool = False
    was: tuple | None = None
    """The name that it was deployed under, and whether that was in the component."""


@dataclass(frozen=True)
class Case:
    before: tuple
    after: tuple
    edits: tuple
    rehearsed: bool


def _rarely(one_in):
    return st.sampled_from([False] * (one_in - 1) + [True])


@st.composite
def nodes(draw, kinds, name, earlier, explicit):
    kind = draw(st.sampled_from(kinds))
    inputs = {key: draw(st.sampled_from(pool)) for key, pool in kind.required.items()}
    inputs |= {
        k: draw(st.sampled_from(pool)) for k, pool in kind.optional.items() if draw(_rarely(2))
    }
    names = st.sampled_from(sorted({*kind.required, *kind.optional}))
    how = draw(st.sampled_from(["plain", "plain", "secret", "reads", "apply"]))
    linked = how in ("reads", "apply") and earlier and (kind.link or how == "apply")
    return Node(
        name,
        kind,
        inputs,
        secret="s3cr3t-one" if how == "secret" and kind.link else None,
        source=draw(st.sampled_from(earlier)).name if linked else None,
        inside_apply=bool(linked) and how == "apply",
        grouped=draw(_rarely(5)),
        explicit=explicit and draw(st.booleans()),
        ignore_changes=(draw(names),) if draw(_rarely(7)) else (),
        replace_on_changes=(draw(names),) if draw(_rarely(7)) else (),
        protect=draw(_rarely(9)),
    )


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


@st.composite
def _edited(draw, program, kinds, explicit):
    """One edit: its name, and the program after it."""
    index = draw(st.integers(0, len(program) - 1))
    node = program[index]
    choices = ["input"] * 5 + ["add"]
    choices += ["rotate-secret"] * 4 if node.secret else []
    choices += ["rename", "move"] if node.was is None else []
    is_read = any(other.source == node.name for other in program)
    choices += ["delete"] if not (is_read or node.protect) and len(program) > 1 else []
    label = draw(st.sampled_from(choices))
    if label == "add":
        name = f"new{sum(other.name.startswith('new') for other in program)}"
        taken = any(name in (other.name, other.was and other.was[0]) for other in program)
        return label, (*program, draw(nodes(kinds, name + "x" * taken, program, explicit)))
    if label == "delete":
        return label, (*program[:index], *program[index + 1 :])
    if label == "input":
        pools = node.kind.required | {k: [*pool, None] for k, pool in node.kind.optional.items()}
        key = draw(st.sampled_from(sorted(key for key, pool in pools.items() if len(pool) > 1)))
        old = node.inputs.get(key)
        new = draw(st.sampled_from([value for value in pools[key] if value != old]))
        inputs = {k: v for k, v in (node.inputs | {key: new}).items() if v is not None}
        label, changed = _label(old, new), replace(node, inputs=inputs)
    elif label == "rotate-secret":
        changed = replace(node, secret=node.secret + "-rotated")
    elif label == "rename":
        changed = replace(node, name=f"{node.name}-renamed", was=(node.name, node.grouped))
    else:
        changed = replace(node, grouped=not node.grouped, was=(node.name, node.grouped))
    followed = (replace(n, source=changed.name) if n.source == node.name else n for n in program)
    return label, tuple(changed if n.name == node.name else n for n in followed)


@st.composite
def cases(draw, kinds):
    explicit, program = draw(_rarely(3)), ()
    for index in range(draw(st.sampled_from([2, 3, 4, 5]))):
        program += (draw(nodes(kinds, f"r{index}", program, explicit)),)
    after, labels = program, []
    for _ in range(draw(st.sampled_from([1, 2, 3]))):
        label, after = draw(_edited(after, kinds, explicit))
        labels.append(label)
    return Case(program, after, tuple(labels), rehearsed=not draw(_rarely(4)))


def generate(kinds, count, number):
    """`count` different cases, which the seed `number` decides."""
    found = {}

    @seed(number)
    @settings(
        max_examples=count * 12 + 20,
        phases=[Phase.generate],
        derandomize=False,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(cases(kinds))
    def collect(case):
        # Hypothesis follows an example with variations of it, and starts with the plainest.
        found.setdefault(repr(case.before), case)

    collect()
    spread = list(found.values())[::-1]
    assert len(spread) >= count, "too few different programs"
    return spread[:: len(spread) // count][:count]
