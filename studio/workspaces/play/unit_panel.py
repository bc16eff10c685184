"""The selected unit with its orders, or else the selected hex."""

from collections.abc import Callable
from functools import partial
from typing import get_args

from PySide6.QtWidgets import QCheckBox, QComboBox, QToolButton, QVBoxLayout, QWidget

from engine.grid.hexes import Hex
from engine.model.words import counted, titled
from engine.play.aids import Toggle
from engine.play.group_orders import Scope
from engine.play.orders import Order
from engine.play.views import Counter, Facts, Preview
from studio.document.document import Document
from studio.widgets.commands import Commands
from studio.widgets.parts import FactSheet, WidgetHolder, button, column, configured, label, named, row, tight
from studio.workspaces.play.decisions import Decisions
from studio.workspaces.play.order_tool import Give, OrderTool, site_name
from studio.workspaces.play.scene import Scene
from studio.workspaces.play.table import Table

_SHORT = 18
_SCOPES = ("This unit", "Its whole stack", "Its whole formation")


class UnitPanel(QWidget):
    def __init__(
        self,
        document: Document,
        table: Table,
        scene: Scene,
        ordering: OrderTool,
        orders: Decisions,
        commands: Commands,
        give: Give,
        act: Callable[[Order, str], None],
    ) -> None:
        """`act` gives an order to the selected unit, and to each that is ticked to go with it."""
        super().__init__()
        self._act = act
        self._document = document
        self._table = table
        self._scene = scene
        self._ordering = ordering
        self.name = label(role="title", wrap=True)
        self.report = FactSheet()
        self.orders = orders
        self.others = WidgetHolder()
        self.scopes = named(QComboBox(), "Whom the order is for")
        self._others_shown = list[object]()
        self._give = give
        self._actions = WidgetHolder()
        self._actions_shown = list[Preview]()
        self.toggles = WidgetHolder()
        self._toggles_shown = list[Toggle]()
        self.scopes.addItems(_SCOPES)
        self._scope_row = row(label("Orders go to", "muted"), self.scopes)
        tools = []
        for id in "previous_in_formation", "next_in_formation", "centre_on_unit", "show_in_editor":
            tools.append(QToolButton())
            tools[-1].setDefaultAction(commands[id])
        self._tools = row(*tools, None, spacing=2)
        layout = QVBoxLayout(self)
        for part in (
            self.name,
            self._tools,
            self._scope_row,
            orders,
            self._actions,
            self.others,
            self.toggles,
            self.report,
        ):
            layout.addWidget(part)
        layout.addStretch(1)

    @property
    def scope(self) -> Scope:
        """Whom an order is for. A choice that the player cannot see does not count."""
        if self._scope_row.isHidden():
            return "unit"
        scope: Scope = get_args(Scope)[self.scopes.currentIndex()]
        return scope

    @property
    def counter(self) -> Counter | None:
        """The selected unit, if it is known to be on the map."""
        view = self._table.view
        pieces = self._scene.pieces
        known = (
            view.counters()
            if view
            else [counter for stack in pieces.stacks.values() for counter in stack]
            if pieces
            else []
        )
        return next((counter for counter in known if counter.id == self._ordering.unit), None)

    def follow(self) -> None:
        game = self._table.shown
        view = self._table.view
        counter = self.counter
        at = self._ordering.at
        scenario = game.scenario if game else self._document.scenario
        unit = scenario.units.get(counter.id) if counter else None
        facts: Facts = [("", "Click a counter or a hex to see its details.")] * (view is not None or game is None)
        if counter:
            facts = view.report(counter.id) if view else self._document.staff.report(unit) if unit else []
            formation = [("Formation", scenario.formations[counter.formation].title)] if counter.formation else []
            facts = [*formation, *facts, *self._hex_facts(counter.at)[:3]]
        elif at and at in scenario.board.grid:
            facts = self._hex_facts(at)
        self.name.setText(
            counter.alias or (unit.title if unit else "")
            if counter
            else f"Hex {scenario.board.number(at)}"
            if at
            else ""
        )
        self.report.show_facts(facts)
        self.orders.follow(unit.id if unit else None)
        self._scope_row.setVisible(not self.orders.isHidden())
        self._tools.setVisible(bool(counter or at))
        stack = self._scene.pieces.stacks.get(counter.at, []) if counter and self._scene.pieces else []
        others = [one.id for one in reversed(stack) if one.id != self._ordering.unit and one.id in scenario.units]
        names = {one.id: one.alias or scenario.units[one.id].title for one in stack if one.id in others}
        joinable = bool(
            game and game.ruleset.style.moves_stacks and self._table.human_to_act and counter and counter.formation
        )
        if self._others_shown != (shown := [names, joinable, self._scene.company]):
            self._others_shown = shown
            heading = "Also in this hex" + "; tick to take along" * joinable
            lines = [self._neighbour(id, names[id], joinable) for id in others]
            self.others.hold(column(label(heading, "muted"), *lines, spacing=3) if others else None)
        self._offer(view.actions(unit.id) if view and unit and self._table.human_to_act else [])
        self._set_out(view.toggles(unit.id) if view and unit else [])

    def _set_out(self, toggles: list[Toggle]) -> None:
        if toggles != self._toggles_shown:
            self._toggles_shown = toggles
            lines = list[QWidget]()
            for toggle in toggles:
                choices = [
                    button(title, partial(self._give, order, "", None)) for title, order in toggle.choices.items()
                ]
                for made in choices:
                    configured(made, checkable=True, autoExclusive=True, checked=made.text() == toggle.current)
                    made.setStyleSheet("padding: 2px")
                lines += [label(toggle.title, "muted"), configured(row(*choices, spacing=2), enabled=toggle.settable)]
            self.toggles.hold(column(*lines, spacing=2) if lines else None)

    def _neighbour(self, id: str, name: str, joinable: bool) -> QWidget:
        choose = button(name[:34], partial(self._ordering.select, id))
        company = self._scene.company
        if not joinable:
            return choose
        box = configured(QCheckBox(), checked=id in company, objectName=id, accessibleName=name)
        box.clicked.connect(lambda: self._ordering.take_along(company ^ {id}))
        return row(tight(box), choose)

    def _offer(self, actions: list[Preview]) -> None:
        """Short ones go two to a line."""
        if actions != self._actions_shown:
            self._actions_shown = actions
            buttons = [button(preview.text, partial(self._act, preview.order, preview.warning)) for preview in actions]
            short = [made for made in buttons if len(made.text()) <= _SHORT]
            lines = [
                *(made for made in buttons if made not in short),
                *(row(*short[at : at + 2], spacing=3) for at in range(0, len(short), 2)),
            ]
            self._actions.hold(column(*lines, spacing=3) if lines else None)

    def _hex_facts(self, at: Hex) -> Facts:
        """What is in it comes first, and then what the rules make of the ground."""
        game = self._table.game
        board = self._scene.terrain_cache.board
        pieces = self._scene.pieces
        scenario = game.scenario if game else self._document.scenario
        entries = [board.entry("ground", at), board.entry("cover", at), *board.works(at)]
        entries += [link for link in ("road", "track", "rail", "stream") if board.directions(link, at)]
        entries += ["fire" if self._scene.smoke[at] else "smoke"] if at in self._scene.smoke else []
        names = (
            board.terrain_types[one].title if one in board.terrain_types else titled(one)
            for one in entries
            if one != "none"
        )
        facts = [("Ground", ", ".join(names)), ("Level", str(board.level(at)))]
        for flag in (flag for flag in (pieces.flags if pieces else ()) if flag.at == at):
            holder = f"held by {scenario.sides[flag.holder].title}" if flag.holder else "held by nobody"
            facts.append(
                (
                    "Objective",
                    f"{scenario.objectives[flag.id].title}: {counted(flag.value, 'point')}, {holder}"
                    + "; an exit" * flag.exit,
                )
            )
        if (view := self._table.view) and (own := view.hex_report(at)) is not None:
            return facts + own
        for site in (site for site in self._scene.sites if site.at == at):
            facts.append((site.kind, ", ".join(filter(None, [site_name(scenario, site), site.note]))))
        return facts + ([] if self._ordering.unit else self._document.staff.effects(at))
