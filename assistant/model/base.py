"""Base classes for the models that are saved to files or returned to users."""

from pydantic import BaseModel, ConfigDict


class Model(BaseModel):
    """An immutable model. Its validation errors never quote the input, which may hold secrets."""

    model_config = ConfigDict(frozen=True, defer_build=True, hide_input_in_errors=True)


class StrictModel(Model):
    """A model for files that people write by hand. An unknown key is an error, as it is a typo."""

    model_config = ConfigDict(extra="forbid", populate_by_name=True)
