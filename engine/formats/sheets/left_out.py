"""Accounting for the columns of a sheet that gave no values."""

from engine.formats.account import Account, listed
from engine.formats.sheets.columns import COUNTER_HEADINGS
from engine.formats.sheets.mapping import Mapping
from engine.formats.sheets.sheet import Sheet
from engine.formats.sheets.words import squeezed
from engine.play.ruleset import Ruleset

_COMBAT_HEADINGS = {*COUNTER_HEADINGS["counter_attack"], *COUNTER_HEADINGS["counter_defence"]}


def account_for_columns(account: Account, sheet: Sheet, roles: list[str], mapping: Mapping, ruleset: Ruleset) -> None:
    """Record the columns that were ignored or only kept as notes. Combat figures that were lost unasked are a doubt."""
    mapped = set(map(squeezed, mapping.columns))
    figures = []
    for index, (heading, role) in enumerate(zip(sheet.headings, roles, strict=True)):
        if role not in ("keep", "ignore") or not any(sheet.column(index)):
            continue
        reason = "it is only kept in the notes" if role == "keep" else "it is read as “Leave out”"
        account.leave_out("column", reason, heading)
        if squeezed(heading) in _COMBAT_HEADINGS - mapped:
            figures.append(f"“{heading}”")
    if not figures:
        return
    if ruleset.reads_counters:
        account.doubt(f"The figures under {listed(figures)} could not be read, and are only in the notes.")
    else:
        account.doubt(
            f"The {ruleset.id} rules work out a unit's strength themselves, so the figures under "
            f"{listed(figures)} are only in the notes. The operational rules can use them."
        )
