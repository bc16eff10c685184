"""Asking what to play, and how."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QListWidget, QWidget

from engine.examples import campaigns, examples
from engine.formats import files, library
from engine.model.fields import Data, Spec, describe
from engine.model.scenario import Scenario
from engine.play.campaign.model import Campaign
from engine.play.sitting import Correspondent, Sitting
from engine.rules.registry import ruleset_named
from studio.document.document import Document
from studio.document.file_actions import recent_files
from studio.widgets.dialogs import file_to_open, framed, run_dialog, tell, wait_for
from studio.widgets.forms.dialog import fill_in
from studio.widgets.parts import column, label, named, row
from studio.workspaces.play.correspondence import ask_for_players
from studio.workspaces.play.seats import PLAYERS
from studio.workspaces.shared.records import form_context

_KINDS = {"match": "A match, at this screen", "file": "A match, by sending files", "test": "A test game"}
_SWITCHES = {"undo": "Allow undo", "replay": "Allow replays", "autosave": "Save after every turn"}
_NOTE = "A test game lets you rewind, change seats and see everything. A match does not."


def choose_scenario(parent: QWidget, open_scenario: Scenario | None) -> Path | None:
    """The file of a scenario or a campaign, or None for the open scenario. Raises `Cancelled`."""
    paths = [*examples().values(), *campaigns().values()]
    bundled = wait_for(parent, "Reading the examples…", lambda _: [files.load(path) for path in paths])
    entries: list[tuple[str, str, Path | None]] = []
    if open_scenario and open_scenario.units:
        entries.append((f"{open_scenario.about.title} (open in the editor)", open_scenario.about.briefing, None))
    for path, content in zip(paths, bundled, strict=True):
        if isinstance(content, Scenario | Campaign):
            entries.append(
                (content.about.title + " (campaign)" * isinstance(content, Campaign), content.about.briefing, path)
            )
    entries += [
        (f"{offering.title} ({pack.manifest.about.title})", offering.briefing, pack.folder / offering.file)
        for pack in library.installed()
        for offering in pack.manifest.offerings
    ]
    entries += [
        (path.name, str(path), path)
        for path in recent_files()
        if path.name.endswith((".scenario.json", ".campaign.json"))
    ]
    titles = named(QListWidget(), "Scenarios")
    briefing = label(wrap=True)
    titles.addItems([*(title for title, _, _ in entries), "Another file…"])
    titles.currentRowChanged.connect(lambda line: briefing.setText(entries[line][1] if line < len(entries) else ""))
    titles.setCurrentRow(0)
    briefing.setFixedWidth(340)
    dialog = framed(parent, "New game", row(titles, column(briefing, None), spacing=16), "Choose")
    titles.itemDoubleClicked.connect(dialog.accept)
    dialog.resize(720, 400)
    run_dialog(dialog)
    if titles.currentRow() == len(entries):
        return file_to_open(parent, "New game", "Scenarios, campaigns and packs (*.json *.hexpack)")
    return entries[titles.currentRow()][2]


@dataclass(frozen=True)
class Options:
    sitting: Sitting
    rules: Data
    sides: dict[str, Data]

    def applied_to(self, scenario: Scenario) -> Scenario:
        sides = {id: side.with_data(**self.sides.get(id, {})) for id, side in scenario.sides.items()}
        return replace(scenario, settings=scenario.settings | self.rules, sides=sides)


def _seat_humans(seats: list[str], before: Data, after: Data) -> Data:
    """On choosing a bid or a match by file, give the seats to humans in the form, where that can be seen and undone."""
    newly_by_file = after["kind"] == "file" and before["kind"] != "file"
    newly_a_bid = after["bid"] and not before["bid"]
    return dict.fromkeys(seats, "human") if (newly_by_file or newly_a_bid) and _refusal(after, seats) else {}


def _refusal(chosen: Data, seats: list[str]) -> str | None:
    """Why a game cannot be played with the players chosen."""
    if sum(chosen[seat] == "human" for seat in seats) >= 2:
        return None
    if chosen["bid"]:
        return "A bid is between two people. Give both seats to humans, or untick the bid."
    if chosen["kind"] == "file":
        return "A match by file needs two people. Give another seat to a human, or play at this screen."
    return None


def choose_options(parent: QWidget, document: Document, scenario: Scenario) -> Options:
    """Raises `Cancelled`."""
    ruleset = ruleset_named(scenario.ruleset)
    seats = {f"seat_{id}": seat for id, seat in scenario.seats.items()}
    rules = {spec.name: spec for spec in describe(ruleset.schema.settings).only(*ruleset.optional_rules).fields}
    own = describe(ruleset.schema.model("sides")).only(*ruleset.side_options)
    sides = {f"side_{id}": side for id, side in scenario.sides.items() if own.fields}
    fields = (
        Spec("choice", "kind", "Play it as"),
        *(Spec("choice", name, seat.title[:30]) for name, seat in seats.items()),
        *(replace(spec, title=ruleset.optional_rules[rule]) for rule, spec in rules.items()),
        *(Spec("switch", name, title) for name, title in _SWITCHES.items()),
        *[Spec("switch", "bid", "A bid: my opponent will choose his side")] * (bool(sides) and len(seats) == 2),
        *(replace(own, name=name, title=side.title[:30]) for name, side in sides.items()),
    )
    first = {name: "moderate" if place else "human" for place, name in enumerate(seats)}
    given = (
        {"kind": "match", "bid": False}
        | dict.fromkeys(_SWITCHES, True)
        | first
        | {
            name: {spec.name: side.data.get(spec.name, spec.default) for spec in own.fields}
            for name, side in sides.items()
        }
        | {rule: scenario.settings.get(rule, spec.default) for rule, spec in rules.items()}
    )
    context = form_context(document, {"kind": _KINDS} | dict.fromkeys(seats, PLAYERS | {"human": "Human"}))
    form = Spec("group", fields=fields)
    follow = partial(_seat_humans, list(seats))
    chosen = fill_in(parent, scenario.about.title, form, given, context, "Start", _NOTE, follow=follow)
    while refusal := _refusal(chosen, list(seats)):
        tell(parent, "Who plays?", refusal)
        chosen = fill_in(parent, scenario.about.title, form, chosen, context, "Start", _NOTE, follow=follow)
    players = {seat.id: chosen[name] for name, seat in seats.items()}
    bid = (Correspondent(), Correspondent()) if chosen["bid"] else None
    sitting = Sitting(kind=chosen["kind"], players=players, bid=bid).but(**{name: chosen[name] for name in _SWITCHES})
    if sitting.kind == "file":
        sitting = ask_for_players(parent, context, scenario, sitting)
    return Options(
        sitting, {rule: chosen[rule] for rule in rules}, {side.id: chosen[name] for name, side in sides.items()}
    )
