"""Asking how a scenario is to be played: by whom, as what kind of game, and with which optional rules."""

from dataclasses import dataclass, replace

from PySide6.QtWidgets import QWidget

from engine.model.fields import Data, Spec, describe
from engine.model.scenario import Scenario
from engine.play.ruleset import DEFAULT_LEVEL, LEVELS_IN_WORDS
from engine.play.sitting import Correspondent, Sitting
from engine.rules.registry import ruleset_named
from studio.document.document import Document
from studio.widgets.dialogs import warn
from studio.widgets.forms.dialog import edit_in_dialog
from studio.workspaces.play.correspondence import ask_for_players
from studio.workspaces.play.seats import COMPUTER_PLAYERS
from studio.workspaces.shared.records import form_context

_KINDS = {"match": "A match, at this screen", "file": "A match, by sending files", "test": "A test game"}
_PLAYERS = {"human": "Human", **COMPUTER_PLAYERS}
_SWITCHES = {"undo": "Allow undo", "replay": "Allow replays", "autosave": "Save after every turn"}
_NOTE = "A test game lets you rewind, change seats and see everything. A match does not."
_LONGEST_TITLE = 30


@dataclass(frozen=True)
class GameOptions:
    """What the players chose as they started a game."""

    sitting: Sitting
    optional_rules: Data
    side_options: dict[str, Data]
    """For each side, by its id."""

    def applied_to(self, scenario: Scenario) -> Scenario:
        sides = {id: side.with_data(**self.side_options.get(id, {})) for id, side in scenario.sides.items()}
        return replace(scenario, settings=scenario.settings | self.optional_rules, sides=sides)


class _OptionsForm:
    """The fields of the dialog for one scenario, and the meaning of their values."""

    def __init__(self, scenario: Scenario) -> None:
        ruleset = ruleset_named(scenario.ruleset)
        self._scenario = scenario
        rules = describe(ruleset.schema.settings).only(*ruleset.optional_rules)
        self._rules = [replace(rule, title=ruleset.optional_rules[rule.name]) for rule in rules.fields]
        self._side_options = describe(ruleset.schema.model("sides")).only(*ruleset.side_options)
        # Seats and sides are kept by the names of their fields.
        self._seats = {f"seat_{id}": seat for id, seat in scenario.seats.items()}
        self._sides = {}
        if self._side_options.fields:
            self._sides = {f"side_{id}": side for id, side in scenario.sides.items()}

    def spec(self) -> Spec:
        fields = [Spec("choice", "kind", "Play it as")]
        for name, seat in self._seats.items():
            fields.append(Spec("choice", name, seat.title[:_LONGEST_TITLE], help=LEVELS_IN_WORDS))
        fields += self._rules
        fields += [Spec("switch", name, title) for name, title in _SWITCHES.items()]
        if self._sides and len(self._seats) == 2:
            fields.append(Spec("switch", "bid", "A bid: my opponent will choose his side"))
        for name, side in self._sides.items():
            fields.append(replace(self._side_options, name=name, title=side.title[:_LONGEST_TITLE]))
        return Spec("group", fields=tuple(fields))

    def choices(self) -> dict[str, dict[str, str]]:
        return {"kind": _KINDS, **dict.fromkeys(self._seats, _PLAYERS)}

    def first_values(self) -> Data:
        """A match as the first seat against the computer, with the scenario's own rules."""
        values: Data = {"kind": "match", "bid": False, **dict.fromkeys(_SWITCHES, True)}
        for place, name in enumerate(self._seats):
            values[name] = "human" if place == 0 else DEFAULT_LEVEL
        for name, side in self._sides.items():
            values[name] = {field.name: side.data.get(field.name, field.default) for field in self._side_options.fields}
        for rule in self._rules:
            values[rule.name] = self._scenario.settings.get(rule.name, rule.default)
        return values

    def seat_humans(self, before: Data, after: Data) -> Data:
        """On choosing a bid or a match by file, give the seats to humans, in the form where that can be undone."""
        newly_by_file = after["kind"] == "file" and before["kind"] != "file"
        newly_a_bid = after["bid"] and not before["bid"]
        if (newly_by_file or newly_a_bid) and self.refusal(after):
            return dict.fromkeys(self._seats, "human")
        return {}

    def refusal(self, values: Data) -> str | None:
        """Why a game cannot be played with the players chosen, or None if it can."""
        humans = [name for name in self._seats if values[name] == "human"]
        if len(humans) >= 2:
            return None
        if values["bid"]:
            return "A bid is between two people. Give both seats to humans, or untick the bid."
        if values["kind"] == "file":
            return "A match by file needs two people. Give another seat to a human, or play at this screen."
        return None

    def options(self, values: Data) -> GameOptions:
        sitting = Sitting(
            kind=values["kind"],
            players={seat.id: values[name] for name, seat in self._seats.items()},
            bid=(Correspondent(), Correspondent()) if values["bid"] else None,
            **{name: values[name] for name in _SWITCHES},
        )
        rules = {rule.name: values[rule.name] for rule in self._rules}
        return GameOptions(sitting, rules, {side.id: values[name] for name, side in self._sides.items()})


def choose_options(parent: QWidget, document: Document, scenario: Scenario) -> GameOptions:
    """Ask until the players chosen suit the kind of game. Raises `Cancelled`."""
    form = _OptionsForm(scenario)
    context = form_context(document, form.choices())

    def ask(values: Data) -> Data:
        return edit_in_dialog(
            parent, scenario.about.title, form.spec(), values, context, "Start", _NOTE, follow=form.seat_humans
        )

    values = ask(form.first_values())
    while refusal := form.refusal(values):
        warn(parent, "Who plays?", refusal)
        values = ask(values)
    options = form.options(values)
    if options.sitting.kind == "file":
        return replace(options, sitting=ask_for_players(parent, context, scenario, options.sitting))
    return options
