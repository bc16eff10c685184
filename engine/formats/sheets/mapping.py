"""The designer's say in how a sheet is read. Whatever is left unsaid is guessed."""

from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field

from engine.disk.reading import errors_from
from engine.disk.versions import upgraded_by_hand
from engine.formats import text


class Mapping(BaseModel):
    """The choices for reading one sheet, as the dialog holds them and as a mapping file gives them."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    encoding: str = ""
    separator: str = Field(default="", pattern=r'^[^"\r\n ]?$')
    worksheet: str = ""
    heading_row: int | None = Field(default=None, ge=0)
    """The number of the row of headings: 0 if the sheet has none, and None if it is to be guessed."""
    columns: dict[str, str] = Field(default_factory=dict)
    """A role for each heading."""
    types: dict[str, str] = Field(default_factory=dict)
    """A template, or "" for none, for each `TYPE` or `COUNTRY/TYPE`."""
    sides: dict[str, str] = Field(default_factory=dict)
    """A side, or "" for neutral, for each value of the side column or, failing that, the country column."""
    nations: dict[str, str] = Field(default_factory=dict)
    """A nation, or "" for none, for each country."""


def read_mapping(path: Path) -> Mapping:
    with errors_from(path):
        return Mapping.model_validate(upgraded_by_hand("sheet_mapping", text.read_settings(path)))
