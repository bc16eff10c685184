"""A finished game's forces as they go on to the next battle, and the account of them that players are given."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any

from engine.model.fields import Data, Spec, describe, read_or_default, referenced_tables
from engine.model.records import Formation, Ruled
from engine.model.scenario import Scenario
from engine.model.schema import Schema
from engine.model.words import half_up, titled
from engine.play.campaign.model import CarriedFormation, CarriedUnit
from engine.play.game import Game


def usual_replacements(scenario: Scenario, schema: Schema) -> int | None:
    """The percentage of losses that a scenario's settings make good, or None if its rules have no such setting."""
    setting: Any = read_or_default(schema.settings, scenario.settings)
    for key in schema.campaign_fields.replacements:
        setting = getattr(setting, key, None)
    return setting if isinstance(setting, int) else None


def _with_setting(settings: Data, path: Sequence[str], value: int) -> Data:
    key, *rest = path
    if rest:
        return settings | {key: _with_setting(settings.get(key, {}), rest, value)}
    return settings | {key: value}


def _forces_after(game: Game, replacements: int | None) -> Scenario:
    """A finished game's scenario with its veterans for forces, given a percentage of replacements or the rules' own."""
    last = game.scenario
    if replacements is not None:
        settings = _with_setting(last.settings, game.ruleset.schema.campaign_fields.replacements, replacements)
        game = Game(game.ruleset, replace(last, settings=settings), game.seed, game.position())
    formations, units = game.veterans()
    return replace(
        last,
        formations=last.formations | {formation.id: formation for formation in formations},
        units={unit.id: unit for unit in units},
    )


class Veterans:
    """Both sides' forces after a battle, with their losses, replacements and experience."""

    def __init__(self, game: Game, replacements: int | None = None) -> None:
        self._schema = schema = game.ruleset.schema
        self.before = game.scenario
        """The forces as they began the battle."""
        self.after = _forces_after(game, replacements)
        """The forces as they go on."""
        self.are_kept = any(game.veterans())
        """Whether the rules carry anything over."""
        has_setting = usual_replacements(self.before, schema) is not None
        self._survivors = _forces_after(game, 0) if has_setting else self.after
        self._staff = game.ruleset.staff(self.before)
        for id, unit in self.after.units.items():
            # Replacements may rebuild a unit that was destroyed, but do not bring back its leader.
            if unit.leader and id not in self._survivors.units:
                self.after.units[id] = unit.but(leader=None)

    def account(self, formations: Iterable[Formation], relieved: Collection[str] = ()) -> tuple[CarriedFormation, ...]:
        """What became of some formations. One that had no units and learned nothing is left out."""
        sides = list(self.before.sides)
        accounts = []
        for formation in formations:
            side = self.before.side_of(formation)
            units = [self._unit_account(id) for id, unit in self.before.units.items() if unit.formation == formation.id]
            experience = self._experience("formations", self.before.formations[formation.id], formation)
            if side and (units or experience):
                account = CarriedFormation(
                    side=sides.index(side),
                    title=formation.title,
                    units=tuple(units),
                    experience=experience,
                    relieved=formation.id in relieved,
                )
                accounts.append(account)
        return tuple(accounts)

    def _unit_account(self, id: str) -> CarriedUnit:
        unit = self.before.units[id]
        began = self._strength(self.before, id)
        survived = self._strength(self._survivors, id)
        goes_on = self._strength(self.after, id)
        veteran = self.after.units.get(id)
        return CarriedUnit(
            title=unit.title,
            began=began,
            # A unit that has taken in the remnants of another may end stronger than it began.
            lost=max(began - survived, 0),
            replaced=max(goes_on - survived, 0),
            goes_on=goes_on,
            experience=self._experience("units", unit, veteran) if veteran else "",
        )

    def _strength(self, forces: Scenario, id: str) -> int:
        return half_up(self._staff.strength(forces.units[id])) if id in forces.units else 0

    def _experience(self, table: str, before: Ruled, after: Ruled) -> str:
        """How a formation or a unit has changed with battle, such as “Morale 6 → 7”."""
        changes = []
        for field in describe(self._schema.model(table)).fields:
            old = before.data.get(field.name, field.default)
            new = after.data.get(field.name, field.default)
            if field.name in self._schema.campaign_fields.experience and old != new:
                changes.append(f"{field.title} {_in_words(old)} → {_in_words(new)}")
        return ", ".join(changes)


def _in_words(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return titled(value).lower() if isinstance(value, str) else str(value)


def _is_local(field: Spec, schema: Schema) -> bool:
    """Whether a field says what part a formation or a unit has in one scenario, rather than what it is."""
    if field.name in schema.campaign_fields.local or field.kind == "hex":
        return True
    return not referenced_tables(field) <= schema.unit_lists()


def moved_data(schema: Schema, table: str, veteran: Ruled, stand_in: Ruled | None) -> Data:
    """A veteran's data for another scenario. Its local fields are its stand-in's or, with none, the defaults."""
    data = dict(veteran.data)
    for field in describe(schema.model(table)).fields:
        if _is_local(field, schema):
            data[field.name] = stand_in.data.get(field.name, field.default) if stand_in else field.default
    return data
