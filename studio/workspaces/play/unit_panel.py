"""The selected unit with its orders, or else the selected hex."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QComboBox, QToolButton, QVBoxLayout, QWidget

from engine.grid.hexes import Hex
from engine.model.board import Board
from engine.model.scenario import Scenario
from engine.model.words import counted, titled
from engine.play.aids import Toggle
from engine.play.group_orders import Scope
from engine.play.views import Counter, Facts, Flag, Preview
from studio.document.document import Document
from studio.widgets.commands import Commands
from studio.widgets.parts import FactSheet, WidgetHolder, button, column, configured, label, named, row, tight
from studio.workspaces.play.captions import counter_name, site_caption
from studio.workspaces.play.decisions import DecisionButtons
from studio.workspaces.play.order_tool import GiveOrder, OrderTool
from studio.workspaces.play.scene import Scene
from studio.workspaces.play.seating import Seating

_SCOPES: dict[Scope, str] = {"unit": "This unit", "stack": "Its whole stack", "formation": "Its whole formation"}
_TOOL_COMMANDS = ("previous_in_formation", "next_in_formation", "centre_on_unit", "show_in_editor")
_LINKS = ("road", "track", "rail", "stream", "bridge", "blown_bridge")
_INVITATION = [("", "Click a counter or a hex to see its details.")]
_HEX_FACTS_UNDER_A_UNIT = 3
_LONGEST_NAME = 34
_LONGEST_HALF_WIDTH_ACTION = 18


def _terrain_title(board: Board, entry: str) -> str:
    return board.terrain_types[entry].title if entry in board.terrain_types else titled(entry)


def _objective_in_words(scenario: Scenario, flag: Flag) -> str:
    holder = scenario.sides[flag.holder].title if flag.holder else "nobody"
    words = f"{scenario.objectives[flag.id].title}: {counted(flag.value, 'point')}, held by {holder}"
    if flag.exit:
        words += "; an exit"
    return words


class UnitPanel(QWidget):
    """The dock on the right: what is known of the selection, and the orders that need no hex."""

    def __init__(
        self,
        document: Document,
        seating: Seating,
        scene: Scene,
        order_tool: OrderTool,
        orders: DecisionButtons,
        give: GiveOrder,
    ) -> None:
        super().__init__()
        self._document = document
        self._seating = seating
        self._scene = scene
        self._order_tool = order_tool
        self._give = give
        self.name = label(role="title", wrap=True)
        self._tools = WidgetHolder()
        self.scopes = named(QComboBox(), "Whom the order is for")
        self.scopes.addItems(list(_SCOPES.values()))
        self._scope_row = row(label("Orders go to", "muted"), self.scopes)
        self.orders = orders
        self._actions = WidgetHolder()
        self._stack = WidgetHolder()
        self._toggles = WidgetHolder()
        self.report = FactSheet()
        # The three holders are filled again only when what they show changes, or a button would go in mid-click.
        self._actions_shown: list[Preview] = []
        self._stack_shown: tuple[object, ...] = ()
        self._toggles_shown: list[Toggle] = []
        layout = QVBoxLayout(self)
        for part in (
            self.name,
            self._tools,
            self._scope_row,
            orders,
            self._actions,
            self._stack,
            self._toggles,
            self.report,
        ):
            layout.addWidget(part)
        layout.addStretch(1)

    def add_tool_buttons(self, commands: Commands) -> None:
        """Add the buttons under the name, once their commands have been declared."""
        buttons = []
        for id in _TOOL_COMMANDS:
            tool_button = QToolButton()
            tool_button.setDefaultAction(commands[id])
            buttons.append(tool_button)
        self._tools.hold(row(*buttons, None, spacing=2))

    @property
    def scope(self) -> Scope:
        """Whom an order is for. A choice that the player cannot see does not count."""
        if self._scope_row.isHidden():
            return "unit"
        return list(_SCOPES)[self.scopes.currentIndex()]

    def reset_scope(self) -> None:
        self.scopes.setCurrentIndex(0)

    def follow(self) -> None:
        """Catch up with the selection and the game."""
        scenario = self._scene.scenario
        view = self._seating.view
        counter = self._scene.selected_counter()
        at = self._order_tool.selected_hex
        unit = counter.id if counter and counter.id in scenario.units else None
        if counter:
            self.name.setText(counter_name(scenario, counter) if unit else counter.alias)
            self.report.show_facts(self._unit_facts(counter))
        elif at and at in scenario.board.grid:
            self.name.setText(f"Hex {scenario.board.number(at)}")
            self.report.show_facts(self._hex_facts(at))
        else:
            self.name.clear()
            self.report.show_facts([] if self._seating.awaited else _INVITATION)
        self.orders.follow(unit)
        self._scope_row.setVisible(not self.orders.isHidden())
        self._tools.setVisible(bool(counter or at))
        self._show_rest_of_stack(counter)
        self._show_actions(view.actions(unit) if view and unit and self._seating.human_to_act else [])
        self._show_toggles(view.toggles(unit) if view and unit else [])

    def _unit_facts(self, counter: Counter) -> Facts:
        scenario = self._scene.scenario
        facts = []
        if counter.formation:
            facts.append(("Formation", scenario.formations[counter.formation].title))
        if view := self._seating.view:
            facts += view.report(counter.id)
        elif unit := scenario.units.get(counter.id):
            facts += self._document.staff.report(unit)
        return facts + self._hex_facts(counter.at)[:_HEX_FACTS_UNDER_A_UNIT]

    def _hex_facts(self, at: Hex) -> Facts:
        """What is in a hex, and then what the rules make of its ground."""
        scene = self._scene
        facts = [("Ground", self._terrain_in_words(at)), ("Level", str(scene.terrain_cache.board.level(at)))]
        if scene.pieces:
            flags = [flag for flag in scene.pieces.flags if flag.at == at]
            facts += [("Objective", _objective_in_words(scene.scenario, flag)) for flag in flags]
        facts += [("Goal", way.name) for way in scene.goals.ways_out if at in way.hexes]
        view = self._seating.view
        report = view.hex_report(at) if view else None
        if report is not None:
            return facts + report
        facts += [(site.kind, site_caption(scene.scenario, site, ", ")) for site in scene.sites if site.at == at]
        if not self._order_tool.unit:
            facts += scene.staff.effects(at)
        return facts

    def _terrain_in_words(self, at: Hex) -> str:
        board = self._scene.terrain_cache.board
        entries = [board.entry("ground", at), board.entry("cover", at), *board.works(at)]
        entries += [link for link in _LINKS if board.directions(link, at)]
        if at in self._scene.smoke:
            is_burning = self._scene.smoke[at]
            entries.append("fire" if is_burning else "smoke")
        return ", ".join(_terrain_title(board, entry) for entry in entries if entry != "none")

    def _show_rest_of_stack(self, selected: Counter | None) -> None:
        """List the other units in the selected one's hex, from the top down."""
        scenario = self._scene.scenario
        names = {}
        may_take_along = False
        if selected:
            for counter in reversed(self._scene.stack_at(selected.at)):
                if counter.id != selected.id and counter.id in scenario.units:
                    names[counter.id] = counter_name(scenario, counter)
            may_give_orders = bool(self._seating.human_to_act and selected.formation)
            may_take_along = may_give_orders and self._scene.ruleset.style.moves_stacks
        wanted = (names, may_take_along, self._scene.companions)
        if wanted == self._stack_shown:
            return
        self._stack_shown = wanted
        if not names:
            self._stack.hold(None)
            return
        heading = "Also in this hex; tick to take along" if may_take_along else "Also in this hex"
        lines = [self._stack_line(unit, name, may_take_along) for unit, name in names.items()]
        self._stack.hold(column(label(heading, "muted"), *lines, spacing=3))

    def _stack_line(self, unit: str, name: str, may_take_along: bool) -> QWidget:
        select = button(name[:_LONGEST_NAME], partial(self._order_tool.select, unit))
        if not may_take_along:
            return select
        companions = self._scene.companions
        box = configured(QCheckBox(), checked=unit in companions, objectName=unit, accessibleName=name)
        box.clicked.connect(lambda: self._order_tool.take_along(companions ^ {unit}))
        return row(tight(box), select)

    def _show_actions(self, actions: list[Preview]) -> None:
        """Show a button for each action. Short ones come last, two to a line."""
        if actions == self._actions_shown:
            return
        self._actions_shown = actions
        lines: list[QWidget] = []
        short: list[QWidget] = []
        for action in actions:
            action_button = button(action.text, partial(self._take_action, action))
            if len(action_button.text()) <= _LONGEST_HALF_WIDTH_ACTION:
                short.append(action_button)
            else:
                lines.append(action_button)
        lines += [row(*short[start : start + 2], spacing=3) for start in range(0, len(short), 2)]
        self._actions.hold(column(*lines, spacing=3) if lines else None)

    def _take_action(self, action: Preview) -> None:
        self._give(action.order, action.warning, companions=sorted(self._scene.companions))

    def _show_toggles(self, toggles: list[Toggle]) -> None:
        if toggles == self._toggles_shown:
            return
        self._toggles_shown = toggles
        lines: list[QWidget] = []
        for toggle in toggles:
            lines += [label(toggle.title, "muted"), self._toggle_buttons(toggle)]
        self._toggles.hold(column(*lines, spacing=2) if lines else None)

    def _toggle_buttons(self, toggle: Toggle) -> QWidget:
        buttons = []
        for title, order in toggle.choices.items():
            choice = button(title, partial(self._give, order))
            configured(choice, checkable=True, autoExclusive=True, checked=title == toggle.current)
            choice.setStyleSheet("padding: 2px")
            buttons.append(choice)
        return configured(row(*buttons, spacing=2), enabled=toggle.settable)
