"""Accounting for the columns of a sheet that gave no values."""

from collections.abc import Iterator

from engine.formats.account import Account, listed
from engine.formats.sheets.columns import COUNTER_HEADINGS
from engine.formats.sheets.mapping import Mapping
from engine.formats.sheets.sheet import Sheet
from engine.formats.sheets.words import squeezed
from engine.play.ruleset import Ruleset

_COMBAT_HEADINGS = {*COUNTER_HEADINGS["counter_attack"], *COUNTER_HEADINGS["counter_defence"]}


def unused_figures(sheet: Sheet, roles: list[str], mapping: Mapping) -> list[str]:
    """The headings of the columns of combat figures that gave no values, though the designer did not ask for that."""
    unasked = _COMBAT_HEADINGS - set(map(squeezed, mapping.columns))
    return [heading for heading, _ in _unused_columns(sheet, roles) if squeezed(heading) in unasked]


def _unused_columns(sheet: Sheet, roles: list[str]) -> Iterator[tuple[str, str]]:
    """The heading and role of each column that has something in it, but was ignored or only kept as notes."""
    for index, (heading, role) in enumerate(zip(sheet.headings, roles, strict=True)):
        if role in ("keep", "ignore") and any(sheet.column(index)):
            yield heading, role


def account_for_columns(account: Account, sheet: Sheet, roles: list[str], mapping: Mapping, ruleset: Ruleset) -> None:
    """Record the columns that were ignored or only kept as notes. Combat figures that were lost unasked are a doubt."""
    for heading, role in _unused_columns(sheet, roles):
        reason = "it is only kept in the notes" if role == "keep" else "it is read as “Leave out”"
        account.leave_out("column", reason, heading)
    figures = [f"“{heading}”" for heading in unused_figures(sheet, roles, mapping)]
    if not figures:
        return
    if ruleset.reads_counters:
        account.doubt(f"The figures under {listed(figures)} could not be read, and are only in the notes.")
    else:
        account.doubt(
            f"The {ruleset.id} rules work out a unit's strength themselves, so the figures under "
            f"{listed(figures)} are only in the notes. The operational rules can use them."
        )
