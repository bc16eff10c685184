"""Who is playing a match by file, and the profiles that are kept of them."""

import json
from contextlib import suppress
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from engine.model.fields import Data, Spec, describe
from engine.model.scenario import Scenario
from engine.play.sitting import LONGEST_NAME, Correspondent, Sitting
from studio.widgets.dialogs import preferences
from studio.widgets.forms.base import Context
from studio.widgets.forms.dialog import edit_in_dialog

_NOTE = "A file is written whenever the turn passes. Anybody whom you name is kept as a profile for next time."
_LONGEST_TITLE = 30


def profiles() -> dict[str, str]:
    """The address of each player who has been named before, by name. If the stored list is damaged, there are none."""
    with suppress(ValueError, TypeError, AttributeError):
        stored = json.loads(str(preferences().value("profiles")))
        return {str(name): str(address) for name, address in stored.items()}
    return {}


def _keep_profiles(people: list[Correspondent]) -> None:
    addresses = {person.name: person.address for person in people if person.name}
    preferences().setValue("profiles", json.dumps(profiles() | addresses))


def _fill_from_profiles(before: Data, after: Data) -> Data:
    """The name and address of any player for whom a profile has just been chosen."""
    filled = {}
    for field, player in after.items():
        if not isinstance(player, dict):
            continue
        name = player["profile"]
        if name and name != before[field]["profile"]:
            filled[field] = {"profile": name, "name": name, "address": profiles()[name]}
    return filled


def ask_for_players(parent: QWidget, context: Context, scenario: Scenario, sitting: Sitting) -> Sitting:
    """The sitting, with its players' names and addresses and the options for its files. Raises `Cancelled`."""
    humans = [seat for seat in scenario.seats.values() if sitting.level(seat.id) is None]
    titles = [seat.title[:_LONGEST_TITLE] for seat in humans]
    if sitting.bid:
        # Nobody has a side yet.
        titles = ["You, who make the bid", "Your opponent"]
    details = (Spec("choice", "profile", "Profile", unset="None"), *describe(Correspondent).fields)
    players = [Spec("group", f"player_{place}", title, fields=details) for place, title in enumerate(titles)]
    fields = (
        Spec("text", "stem", "Files are named", most=LONGEST_NAME),
        Spec("switch", "secure", "Each player's files need his password"),
        *players,
    )
    values: Data = {"stem": scenario.about.title[:LONGEST_NAME], "secure": True}
    for player in players:
        values[player.name] = {"profile": None, "name": "", "address": ""}
    context = replace(context, choices={"profile": {name: name for name in profiles()}})
    form = Spec("group", fields=fields)
    values = edit_in_dialog(parent, "A match by file", form, values, context, "Next", _NOTE, follow=_fill_from_profiles)

    answers = [values[player.name] for player in players]
    people = [Correspondent(name=answer["name"], address=answer["address"]) for answer in answers]
    _keep_profiles(people)
    sitting = sitting.but(stem=values["stem"], secure=values["secure"])
    if sitting.bid:
        return sitting.but(bid=people)
    return sitting.but(people={seat.id: person for seat, person in zip(humans, people, strict=True)})
