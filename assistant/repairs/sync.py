"""`--sync-dynamic`: stores the program's copy of a dynamic provider whose code only moved."""

from dataclasses import replace
from typing import Final

from assistant.model.edit import Edit
from assistant.model.serialized import PROVIDER_KEY, Difference, difference
from assistant.model.state import Resource
from assistant.model.values import Properties, Secret, opened
from assistant.repairs.reshape import EditError

SYNC: Final = tuple(
    Edit(
        op="sync",
        side=side,
        path=PROVIDER_KEY,
        source="sync",
        reason="the provider's code is the same, in another place",
        before="the stored serialization",
        after="the program's",
    )
    for side in ("inputs", "outputs")
)


def synced(resource: Resource, blob: str | None) -> Resource:
    """Return the resource with `blob`, the program's serialized provider, in place of its own.

    A plan cannot hold the blob, which may be secret. So each use checks again that the code only
    moved, and raises EditError if not.
    """
    stored = opened(resource.inputs.get(PROVIDER_KEY))
    if blob is None or difference(stored, blob) is not Difference.MOVED:
        raise EditError("the program's dynamic provider no longer differs in place alone")

    def with_blob(side: Properties) -> Properties:
        if opened(side.get(PROVIDER_KEY)) != stored:
            return side
        return {**side, PROVIDER_KEY: Secret(blob) if side[PROVIDER_KEY] != stored else blob}

    return replace(resource, inputs=with_blob(resource.inputs), outputs=with_blob(resource.outputs))
