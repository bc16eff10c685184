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
from studio.widgets.forms.dialog import fill_in

_NOTE = "A file is written whenever the turn passes. Anybody whom you name is kept as a profile for next time."


def profiles() -> dict[str, str]:
    """Addresses, by name."""
    with suppress(ValueError, TypeError, AttributeError):
        return {str(name): str(address) for name, address in json.loads(str(preferences().value("profiles"))).items()}
    return {}


def _fill_from_profiles(before: Data, after: Data) -> Data:
    chosen = {
        key: own["profile"]
        for key, own in after.items()
        if isinstance(own, dict) and own["profile"] != before[key]["profile"]
    }
    return {key: {"profile": name, "name": name, "address": profiles()[name]} for key, name in chosen.items() if name}


def ask_for_players(parent: QWidget, context: Context, scenario: Scenario, sitting: Sitting) -> Sitting:
    """In a bid game nobody has a side yet. Raises `Cancelled`."""
    humans = {id: seat.title[:30] for id, seat in scenario.seats.items() if sitting.level(id) is None}
    titles = ["You, who make the bid", "Your opponent"] if sitting.bid else list(humans.values())
    person = Spec("choice", "profile", "Profile", unset="None"), *describe(Correspondent).fields
    fields = (
        Spec("text", "stem", "Files are named", most=LONGEST_NAME),
        Spec("switch", "secure", "Each player's files need his password"),
        *(Spec("group", f"player_{place}", title, fields=person) for place, title in enumerate(titles)),
    )
    given: Data = {"stem": scenario.about.title[:LONGEST_NAME], "secure": True}
    given |= {spec.name: {"profile": None, "name": "", "address": ""} for spec in fields[2:]}
    context = replace(context, choices={"profile": {name: name for name in profiles()}})
    chosen = fill_in(
        parent,
        "A match by file",
        Spec("group", fields=fields),
        given,
        context,
        "Next",
        _NOTE,
        follow=_fill_from_profiles,
    )
    people = [
        Correspondent(name=chosen[spec.name]["name"], address=chosen[spec.name]["address"]) for spec in fields[2:]
    ]
    preferences().setValue(
        "profiles",
        json.dumps(
            profiles() | {correspondent.name: correspondent.address for correspondent in people if correspondent.name}
        ),
    )
    seated = {"bid": people} if sitting.bid else {"people": dict(zip(humans, people, strict=True))}
    return sitting.but(stem=chosen["stem"], secure=chosen["secure"], **seated)
