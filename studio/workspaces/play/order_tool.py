"""Giving orders on the map: select a unit, point to see what it would do, and click to confirm."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Protocol

from PySide6.QtCore import Qt
from PySide6.QtGui import QCursor, QGuiApplication, QPainter
from PySide6.QtWidgets import QMenu, QWidget

from engine.grid.hexes import Hex
from engine.play.aids import Advice, Asset, Engagement
from engine.play.orders import Option, Order
from engine.play.views import Counter, Preview, View
from studio.render.ink import pen, with_opacity
from studio.render.patch import Box
from studio.render.pieces import SELECTED, hex_outline
from studio.render.quick_marks import paint_cells, paint_region
from studio.render.shading import paint_figures
from studio.widgets.canvas import Pointer, Tool
from studio.widgets.parts import literal
from studio.workspaces.play.animation import Animation
from studio.workspaces.play.captions import counter_caption, site_caption
from studio.workspaces.play.game_history import GameHistory
from studio.workspaces.play.order_marks import FRIENDLY, paint_attack, paint_hex_path, paint_numbers, paint_preview
from studio.workspaces.play.scene import Scene
from studio.workspaces.play.seating import Seating


class GiveOrder(Protocol):
    """Gives a human's order, once he has confirmed any warning."""

    def __call__(self, order: Order, warning: str = "", at: Hex | None = None, companions: Sequence[str] = ()) -> None:
        """`at` is the hex that he pointed at, if any, and `companions` are other units that get the same order."""


class OrderTool(Tool):
    """The map's one tool in Play. It selects, gives orders, places assets and assembles attacks."""

    hint = (
        "Click a unit  ·  point at a hex to see what it would do, "
        "and click to do it  ·  right click for more  ·  Shift+click joins a stack"
    )

    def __init__(
        self,
        parent: QWidget,
        history: GameHistory,
        seating: Seating,
        animation: Animation,
        scene: Scene,
        selection_changed: Callable[[], None],
        give: GiveOrder,
    ) -> None:
        self._parent = parent
        self._history = history
        self._seating = seating
        self._animation = animation
        self._scene = scene
        self._selection_changed = selection_changed
        self._give = give
        self.selected_hex: Hex | None = None
        """The hex that is selected, if no unit is."""
        self.target: Hex | None = None
        """The hex for which an attack is being assembled."""
        self.picks = frozenset[str]()
        """The units and assets that are to take part in that attack."""
        self.pointed_out: Hex | None = None
        """The hex of a unit that could join it, which the player has asked to be shown."""
        self.asset_in_hand = ""
        """The title of the asset that is being placed, if any."""
        self.advice: dict[Hex, Advice] | None = None
        """The best attack on each hex, or None while the advisor is off."""
        self.chosen_advice: Advice | None = None
        self._moves_when_advised = -1
        # These are asked for at every movement of the mouse, and hold until the game or the selection changes.
        self._previews: dict[Hex, list[Preview]] = {}
        self._reach: list[Hex] | None = None

    @property
    def unit(self) -> str | None:
        """The selected unit."""
        return self._scene.unit

    @property
    def _acting_view(self) -> View | None:
        """The view of the human who is to act, if one is, for a unit that moves with its companions."""
        game = self._history.game
        seat = self._seating.human_to_act
        if game is None or seat is None:
            return None
        return game.view(seat).together(sorted(self._scene.companions))

    @property
    def country(self) -> str:
        """The country in hand if the human who is to act commands it, or else his first. Empty if none is to act."""
        seat = self._seating.human_to_act
        countries = self._scene.scenario.seats[seat].countries if seat else ()
        if self._scene.country in countries:
            return self._scene.country
        return countries[0] if countries else ""

    @property
    def engagement(self) -> Engagement | None:
        """The attack that is being assembled, if any."""
        if self.target and (view := self._acting_view):
            return view.engagement(self.target, self.country, self.picks)
        return None

    @property
    def _asset(self) -> Asset | None:
        """The asset in hand, if any of it is left."""
        if self.asset_in_hand and (view := self._acting_view):
            for asset in view.assets(self.country):
                if asset.title == self.asset_in_hand and asset.left:
                    return asset
        return None

    def drop_what_is_stale(self) -> None:
        """Forget whatever a change in the game or the selection has outdated. Advice holds until the next order."""
        self._previews = {}
        self._reach = None
        game = self._history.game
        if game is None or len(game.moves) != self._moves_when_advised or not self._seating.human_to_act:
            self._drop_advice()
        if self.engagement is None:
            self.target = None
        if self._asset is None:
            self.asset_in_hand = ""

    def _drop_advice(self) -> None:
        self.advice = None
        self.chosen_advice = None

    def _changed(self) -> None:
        self.drop_what_is_stale()
        self._selection_changed()

    def select(self, unit: str | None, at: Hex | None = None) -> None:
        """Select a unit, or else a hex, or else nothing."""
        if unit:
            self._take_country_of(unit)
        self._scene.unit = unit
        self._scene.companions = frozenset()
        self.selected_hex = at
        self.target = None
        self.asset_in_hand = ""
        self._changed()

    def _take_country_of(self, unit: str) -> None:
        """Put a unit's country in hand, if the viewer commands it."""
        scenario = self._scene.scenario
        seat = self._seating.viewing_seat
        if seat is None or unit not in scenario.units:
            return
        country = scenario.country_of(scenario.units[unit])
        if country and country in scenario.seats[seat].countries:
            self._scene.country = country

    def take_along(self, units: Iterable[str]) -> None:
        """Choose the selected unit's companions."""
        self._scene.companions = frozenset(units)
        self._changed()

    def switch_country(self, country: str) -> None:
        self._scene.country = country
        self._drop_advice()
        self.select(None)

    def toggle_asset(self, title: str) -> None:
        """Take up an asset to place, or put it down."""
        self.asset_in_hand = "" if title == self.asset_in_hand else title
        self.target = None
        self._changed()

    def prepare_attack(self, at: Hex, units: Iterable[str]) -> None:
        """Start to assemble an attack on a hex."""
        self.target = at
        self.pointed_out = None
        self.set_picks(frozenset(units))

    def set_picks(self, picks: frozenset[str]) -> None:
        self.picks = picks
        self._changed()

    def cancel_attack(self) -> None:
        self.target = None
        self._changed()

    def attack(self) -> None:
        """Make the attack that has been assembled, if it is legal."""
        engagement = self.engagement
        if engagement and not engagement.refusal:
            self.target = None
            self._give(engagement.order)

    def toggle_advisor(self) -> None:
        game = self._history.game
        view = self._acting_view
        if game is None or view is None:
            return
        if self.advice is None:
            self.advice = {advice.at: advice for advice in view.advice(self.country)}
        else:
            self.advice = None
        self._moves_when_advised = len(game.moves)
        self.chosen_advice = None
        self.target = None
        self._changed()

    def follow_advice(self) -> None:
        """Bring up the units that the chosen advice needs, and prepare their attack."""
        advice = self.chosen_advice
        if advice is None:
            return
        if advice.approach:
            self._give(advice.approach)
        self._drop_advice()
        self.prepare_attack(advice.at, advice.units)

    def _previews_at(self, at: Hex) -> list[Preview]:
        """Every order that pointing at a hex could mean, the likeliest first."""
        if at not in self._previews:
            self._previews[at] = self._find_previews(at)
        return self._previews[at]

    def _find_previews(self, at: Hex) -> list[Preview]:
        if asset := self._asset:
            grid = self._scene.grid
            if at in grid and asset.legal()[grid.cell(at)]:
                return [Preview(asset.place(at), f"Place: {asset.title.lower()}", hostile=True)]
            return []
        view = self._acting_view
        if view is None or self.target:
            return []
        return view.previews(self.unit or "", at)

    def _click_preview(self, at: Hex) -> Preview | None:
        """The order that a click on a hex would give, if any.

        A click on another counter selects it instead, unless the order would be an attack or Shift is held.
        """
        preview = next((preview for preview in self._previews_at(at) if preview.casual), None)
        if preview is None:
            return None
        is_joining = QGuiApplication.keyboardModifiers() & Qt.KeyboardModifier.ShiftModifier
        if preview.hostile or is_joining or not self._scene.stack_at(at):
            return preview
        return None

    def _carry_out(self, preview: Preview, at: Hex) -> None:
        if preview.engages:
            self.prepare_attack(at, [self.unit or "", *self._scene.companions])
        else:
            self._give(preview.order, preview.warning, at)

    def _answer_at(self, at: Hex) -> Option | None:
        """The answer that a click on a hex would give, if the player is asked to choose among hexes."""
        question = self._seating.question
        if question and at in question.hexes:
            return question.options[question.hexes.index(at)]
        return None

    def _picks_at(self, at: Hex) -> set[str]:
        """Whatever in a hex could take part in the attack that is being assembled."""
        engagement = self.engagement
        if engagement is None:
            return set()
        return {pick.id for pick in engagement.picks if pick.at == at}

    def _select_next_in(self, stack: list[Counter]) -> None:
        """Select the top unit of a stack or, if one of them is selected, the unit under it."""
        units = [counter.id for counter in stack]
        place = units.index(self.unit) if self.unit in units else len(units)
        self.select(units[place - 1])

    def press(self, pointer: Pointer) -> None:
        self._animation.finish()
        at = pointer.at
        if answer := self._answer_at(at):
            self._give(answer.form.model_validate(answer.given))
        elif picks := self._picks_at(at):
            self.set_picks(self.picks - picks if picks <= self.picks else self.picks | picks)
        elif self.advice and at in self.advice:
            self.chosen_advice = self.advice[at]
            self._changed()
        elif preview := self._click_preview(at):
            self._carry_out(preview, at)
        elif stack := self._scene.stack_at(at):
            self._select_next_in(stack)
        else:
            self.select(None, at if pointer.on_map else None)

    def double_click(self, pointer: Pointer) -> None:
        # A double click must not give an order twice.
        if not self._click_preview(pointer.at) and not self._answer_at(pointer.at):
            self.press(pointer)

    def right_click(self, pointer: Pointer) -> None:
        """Offer a menu of every order that could be given at the hex."""
        previews = self._previews_at(pointer.at)
        if not previews:
            return
        menu = QMenu(self._parent)
        for preview in previews:
            menu.addAction(literal(preview.text), partial(self._carry_out, preview, pointer.at))
        menu.aboutToHide.connect(menu.deleteLater)
        menu.popup(QCursor.pos())

    def confirm(self) -> None:
        self.attack()

    def escape(self) -> None:
        """Put down whatever is in hand or, with nothing, select nothing."""
        if self._scene.glance or self.target or self.asset_in_hand or self.advice is not None:
            self._scene.glance = ""
            self.asset_in_hand = ""
            self.target = None
            self._drop_advice()
            self._changed()
        else:
            self.select(None)

    def paint_reach(self, painter: QPainter, box: Box) -> None:
        """Paint, under the counters, the hexes that can be chosen and the one that is selected."""
        game = self._history.game
        grid = self._scene.grid
        shows_reach = not (self._scene.glance or self._animation.is_running or self.target)
        if asset := self._asset:
            paint_region(painter, grid, box, asset.legal(), with_opacity(FRIENDLY, 0.3), FRIENDLY)
        elif self.unit and shows_reach and (view := self._acting_view):
            if self._reach is None:
                self._reach = view.reach(self.unit)
            paint_cells(painter, grid, box, grid.cells(self._reach), with_opacity(FRIENDLY, 0.28))
        if game and game.decision and self._seating.waits_for_human:
            paint_cells(painter, grid, box, grid.cells(game.decision.hexes), with_opacity(SELECTED, 0.4), SELECTED)
        if self.selected_hex:
            painter.strokePath(hex_outline(grid, self.selected_hex), pen(SELECTED, 3))

    def paint(self, painter: QPainter, view: Box, pointer: Pointer | None) -> None:
        grid = self._scene.grid
        pieces = self._scene.pieces
        if advice := self.chosen_advice:
            for path in advice.paths:
                paint_hex_path(painter, grid, path, SELECTED)
            if pieces:
                paint_attack(painter, grid, pieces, advice.at, advice.units, self.pointed_out)
        elif self.target and pieces:
            paint_attack(painter, grid, pieces, self.target, self.picks, self.pointed_out)
        if self.advice:
            odds = {at: (advice.odds, advice.tone) for at, advice in self.advice.items()}
            paint_figures(painter, grid, view, min(painter.transform().m11(), 1), odds, bold=True)
        if question := self._seating.question:
            paint_numbers(painter, grid, view, question.hexes)
        if pointer and (preview := self._click_preview(pointer.at)):
            paint_preview(painter, grid, view, preview, pointer.at)

    def caption(self, pointer: Pointer) -> str:
        """What a click would do, who is in the hex, and what the selected unit can make of it."""
        at = pointer.at
        lines = []
        if self._answer_at(at):
            lines.append("Choose this hex")
        if preview := self._click_preview(at):
            lines.append(preview.text)
        if view := self._seating.view:
            scenario = self._scene.scenario
            lines += [counter_caption(scenario, view, counter) for counter in reversed(self._scene.stack_at(at))]
            lines += [site_caption(scenario, site) for site in self._scene.sites if site.at == at]
            if self.unit and not self.target:
                lines.append((self._acting_view or view).aim(self.unit, at))
            if self.advice and at in self.advice:
                lines.append(f"{self.advice[at].grade} odds")
        return "\n".join(line for line in lines if line)
