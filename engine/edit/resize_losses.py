"""What a scenario would lose if its map were cropped or replaced, in words."""

from collections import Counter

from engine.model.scenario import SCENARIO_TABLES
from engine.model.words import counted

_PLAINER_FATES = {
    ("units", "will lose its “Hex”"): "will be taken off the map",
    ("zones", "will lose some of its “Hexes”"): "will be cut short",
    ("formations", "will lose some of its “Waypoints”"): "will lose waypoints",
}
"""By table and fate, better words for the commonest losses."""


def records_in_words(table: str, count: int) -> str:
    """Some records of a table, as the subject of a sentence: “3 units”, “The settings”."""
    if table in ("environment", "settings"):
        return f"The {table}"
    if table == "painted":
        return counted(count, "painted layer")
    if table == "countries":
        return counted(count, "country", "countries")
    if table in ("labels", "zones", *SCENARIO_TABLES):
        return counted(count, table.removesuffix("s"))
    return counted(count, f"row of {table}", f"rows of {table}")


def losses_in_words(losses: Counter[tuple[str, str]]) -> list[str]:
    """A line for each count of records by their table and fate, which is a phrase such as “will be removed”."""
    lines = []
    for (table, fate), count in losses.items():
        if (table, fate) in _PLAINER_FATES:
            fate = _PLAINER_FATES[table, fate]
        elif count > 1 or table == "settings":
            fate = fate.replace(" its ", " their ", 1)
        lines.append(f"{records_in_words(table, count)} {fate}")
    return lines
