"""The commands that start a game, run it and give its orders."""

from collections.abc import Callable
from functools import partial

from engine.model.words import ordinal
from engine.play.sitting import Kind
from studio.widgets.commands import Command
from studio.workspaces.play.briefing_reader import BriefingReader
from studio.workspaces.play.choice_bar import ChoiceBar
from studio.workspaces.play.decisions import ANSWER_KEYS, DecisionButtons
from studio.workspaces.play.game_history import GameHistory
from studio.workspaces.play.newspaper_viewer import NewspaperViewer
from studio.workspaces.play.order_tool import GiveOrder, OrderTool
from studio.workspaces.play.playback import Playback
from studio.workspaces.play.scene import Scene
from studio.workspaces.play.seating import Seating
from studio.workspaces.play.starting import GameStarter
from studio.workspaces.play.unit_navigator import UnitNavigator

Action = Callable[[], None]

UNDO_TITLE = "Undo the last order"


def starting_commands(starter: GameStarter, new_campaign: Action) -> list[Command]:
    """The ways to begin or continue a game. They work in any workspace."""

    def resume(kind: Kind, title: str) -> Command:
        return Command(
            f"resume_{kind}",
            title,
            partial(starter.resume_last, kind),
            menu="Game/2",
            enabled=partial(starter.last_of_kind, kind),
            in_match=True,
        )

    return [
        Command(
            "playtest",
            "Playtest",
            starter.playtest,
            keys="F5",
            icon="play",
            menu="Scenario/2",
            help="Start a test game on a copy of the scenario.",
        ),
        Command("new_game", "New game…", starter.new_game, icon="sword-cross", menu="Game/1", in_match=True),
        Command(
            "game_options", "Play this scenario with options…", starter.with_options, keys="Ctrl+F5", menu="Game/1"
        ),
        Command("tutorial", "Learn to play", starter.tutorial, icon="school-outline", menu="Help/1", in_match=True),
        Command(
            "open_game",
            "Open a saved game…",
            starter.open_game,
            icon="folder-open-outline",
            menu="Game/1",
            in_match=True,
        ),
        resume("match", "Continue the last match"),
        resume("test", "Continue the last test game"),
        resume("file", "Continue the last match by file"),
        Command(
            "next_battle",
            "Next campaign scenario",
            starter.next_battle,
            menu="Game/2",
            enabled=lambda: starter.has_next_battle,
            in_match=True,
        ),
        Command("campaign_editor", "Campaign editor…", new_campaign, icon="source-branch", menu="Game/9"),
    ]


def game_commands(history: GameHistory, seating: Seating, *, save: Action, end: Action, undo: Action) -> list[Command]:
    """Saving, ending, undoing and hiding the game."""

    def may_end() -> bool:
        return bool(seating.human_to_act and history.game and history.game.may_end_early)

    return [
        Command(
            "save_game",
            "Save the game…",
            save,
            keys="Ctrl+Alt+S",
            icon="content-save-outline",
            menu="Game/3",
            enabled=lambda: history.game,
        ),
        Command(
            "end_game",
            "End the game…",
            end,
            icon="flag-outline",
            menu="Game/3",
            help="In a match: resign, or propose to stop.",
            enabled=may_end,
        ),
        Command("take_back", UNDO_TITLE, undo, icon="undo", menu="Game/4", enabled=lambda: seating.may_undo),
        Command(
            "blank",
            "Blank the screen",
            partial(seating.blank, True),
            keys="H",
            menu="Game/5",
            enabled=lambda: seating.view,
        ),
    ]


def playback_commands(history: GameHistory, seating: Seating, playback: Playback) -> list[Command]:
    """Pausing, stepping, skipping and replaying."""

    def is_running() -> bool:
        return bool(seating.view and history.shown and history.shown.decision)

    def may_replay() -> bool:
        return bool(seating.view and seating.sitting.replay)

    return [
        Command(
            "pause",
            "Pause",
            lambda: playback.pause(not playback.paused),
            keys="P",
            icon="pause",
            menu="Game/4",
            enabled=is_running,
            checked=lambda: playback.paused,
        ),
        Command(
            "step",
            "Step",
            playback.step,
            keys=".",
            icon="step-forward",
            menu="Game/4",
            help="Show the next order, and pause.",
            enabled=is_running,
        ),
        Command(
            "skip",
            "Skip",
            playback.skip,
            keys="K",
            icon="fast-forward",
            menu="Game/4",
            help="Hurry on to your next move, or the next turn.",
            enabled=is_running,
        ),
        Command("replay_game", "Replay from the start", partial(playback.replay, 0), menu="Game/4", enabled=may_replay),
        Command(
            "replay_turn",
            "Replay the opponent's last turn",
            playback.replay_opponent,
            keys="B",
            menu="Game/4",
            enabled=may_replay,
        ),
        Command(
            "to_combat",
            "Play on to the next combat",
            playback.step_to_combat,
            keys=",",
            menu="Game/4",
            enabled=is_running,
        ),
    ]


def report_commands(
    history: GameHistory,
    seating: Seating,
    newspaper: NewspaperViewer,
    briefing: BriefingReader,
    *,
    show_reports: Action,
    show_result: Action,
) -> list[Command]:
    """Reading the briefing, the reports, the newspaper and the result."""

    def has_newspaper() -> bool:
        return bool(seating.view and history.shown and history.shown.ruleset.has_newspaper)

    def is_over() -> bool:
        return bool(seating.view and history.shown and history.shown.decision is None)

    return [
        Command(
            "briefing",
            "Briefing",
            briefing.toggle,
            icon="clipboard-text-outline",
            menu="Game/5",
            help="The situation, and how each side wins.",
            enabled=lambda: seating.view,
        ),
        Command(
            "game_reports",
            "Reports…",
            show_reports,
            keys="R",
            icon="text-box-outline",
            menu="Game/5",
            help="The forces, and the conditions of the game.",
            enabled=lambda: seating.view,
        ),
        Command(
            "newspaper",
            "Newspaper",
            newspaper.toggle,
            keys="W",
            icon="newspaper-variant-outline",
            menu="Game/5",
            help="Read the latest edition, or any before it.",
            enabled=has_newspaper,
        ),
        Command("show_result", "Show the result", show_result, menu="Game/5", enabled=is_over),
    ]


def answer_commands(seating: Seating, decisions: DecisionButtons, choice_bar: ChoiceBar) -> list[Command]:
    """A number key for each of the Game panel's buttons, or for each answer to a question."""

    def press(number: int) -> None:
        buttons = choice_bar if seating.question else decisions
        buttons.press(number)

    return [
        Command(
            f"answer_{number}",
            f"Give the {ordinal(number)} answer",
            partial(press, number),
            keys=str(number),
            help="Presses that button of the Game panel, or of a question.",
            enabled=lambda: seating.waits_for_human,
        )
        for number in range(1, ANSWER_KEYS + 1)
    ]


def unit_commands(
    history: GameHistory,
    seating: Seating,
    scene: Scene,
    order_tool: OrderTool,
    navigator: UnitNavigator,
    give: GiveOrder,
) -> list[Command]:
    """The Tools menu: choosing units, finding them, and asking the advisor."""

    def has_advisor() -> bool:
        return bool(seating.human_to_act and seating.view and seating.view.has_advisor())

    def has_selection() -> bool:
        return bool(order_tool.unit or order_tool.selected_hex)

    def has_own_unit() -> bool:
        if seating.view is None:
            return False
        counter = scene.selected_counter()
        return bool(counter and counter.formation)

    def next_formation() -> None:
        decision = history.game.decision if history.game else None
        if decision and decision.formation:
            # Formations are acting one at a time, and the last option ends this one's turn.
            option = decision.options[-1]
            give(option.form.model_validate(option.given))
        else:
            navigator.go_to_next_formation()

    return [
        Command(
            "advisor",
            "Combat advisor",
            order_tool.toggle_advisor,
            keys="O",
            icon="lightbulb-outline",
            menu="Tools/3",
            enabled=has_advisor,
        ),
        Command(
            "whole_stack",
            "Select the whole stack",
            navigator.select_whole_stack,
            keys="A",
            menu="Tools/1",
            enabled=lambda: scene.ruleset.style.moves_stacks and has_own_unit(),
        ),
        Command(
            "next_unit",
            "Next unit",
            lambda: navigator.go_to_next_ready(after=order_tool.unit),
            keys="N",
            icon="account-arrow-right-outline",
            menu="Tools/1",
            help="The next that can still act.",
            enabled=lambda: seating.human_to_act,
        ),
        Command(
            "previous_in_formation",
            "Previous unit of the formation",
            partial(navigator.step_in_formation, -1),
            keys="[",
            icon="chevron-left",
            menu="Tools/1",
            enabled=has_own_unit,
        ),
        Command(
            "next_in_formation",
            "Next unit of the formation",
            partial(navigator.step_in_formation, 1),
            keys="]",
            icon="chevron-right",
            menu="Tools/1",
            enabled=has_own_unit,
        ),
        Command(
            "next_formation",
            "Next formation",
            next_formation,
            keys="F",
            menu="Tools/1",
            enabled=lambda: seating.human_to_act,
        ),
        Command(
            "centre_on_unit",
            "Centre the map on it",
            navigator.centre_on_selection,
            keys="C",
            icon="crosshairs-gps",
            menu="Tools/2",
            enabled=has_selection,
        ),
        Command(
            "show_in_editor",
            "Show it in the editor",
            navigator.show_in_editor,
            keys="E",
            icon="pencil-outline",
            menu="Tools/2",
            enabled=lambda: has_selection() and seating.is_test,
        ),
    ]
