"""The bases of the models that users receive and store."""

from pydantic import BaseModel, ConfigDict


class Model(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True, hide_input_in_errors=True)


class StrictModel(Model):
    """For what people write by hand, where an unknown key is a typing mistake."""

    model_config = ConfigDict(extra="forbid", populate_by_name=True)
