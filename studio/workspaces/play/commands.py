"""The commands of Play."""

from functools import partial
from typing import TYPE_CHECKING

from engine.grid import plane
from engine.model.words import ordinal
from engine.play.campaign.model import Campaign
from engine.play.ruleset import Ruleset
from studio.widgets.commands import Command
from studio.workspaces.play import roll_call
from studio.workspaces.play.decisions import ANSWER_KEYS
from studio.workspaces.play.scene import GLANCES, SWITCHES

if TYPE_CHECKING:
    from studio.workspaces.play.workspace import PlayWorkspace


def opening_commands(play: "PlayWorkspace") -> list[Command]:
    """They work in any workspace."""
    starter = play.starter
    return [
        Command(
            "playtest",
            "Playtest",
            starter.playtest,
            "F5",
            "play",
            "Scenario/2",
            "Start a test game on a copy of the scenario.",
        ),
        Command("new_game", "New game…", starter.new_game, "", "sword-cross", "Game/1", in_match=True),
        Command("game_options", "Play this scenario with options…", starter.with_options, "Ctrl+F5", menu="Game/1"),
        Command("tutorial", "Learn to play", starter.tutorial, "", "school-outline", "Help/1", in_match=True),
        Command(
            "open_game", "Open a saved game…", starter.open_game, "", "folder-open-outline", "Game/1", in_match=True
        ),
        Command(
            "resume_match",
            "Continue the last match",
            partial(starter.resume_last, "match"),
            menu="Game/2",
            enabled=lambda: starter.last_of_kind("match"),
            in_match=True,
        ),
        Command(
            "resume_test",
            "Continue the last test game",
            partial(starter.resume_last, "test"),
            menu="Game/2",
            enabled=lambda: starter.last_of_kind("test"),
            in_match=True,
        ),
        Command(
            "resume_file",
            "Continue the last match by file",
            partial(starter.resume_last, "file"),
            menu="Game/2",
            enabled=lambda: starter.last_of_kind("file"),
            in_match=True,
        ),
        Command(
            "next_battle",
            "Next campaign scenario",
            starter.next_battle,
            menu="Game/2",
            enabled=lambda: starter.has_next_battle,
            in_match=True,
        ),
        Command(
            "campaign_editor",
            "Campaign editor…",
            lambda: play.edit_campaign(Campaign(), None),
            "",
            "source-branch",
            "Game/9",
        ),
    ]


def game_commands(play: "PlayWorkspace") -> list[Command]:
    table = play.table
    camera = play.document.camera

    def running() -> bool:
        return bool(table.view and table.shown and table.shown.decision)

    def own_unit() -> bool:
        return bool(table.view and (counter := play.unit_panel.counter) and counter.formation)

    def step_in_formation(step: int) -> None:
        if counter := play.unit_panel.counter:
            play.go_to(roll_call.next_in_formation(table, counter, step))

    def next_formation() -> None:
        """Where formations act one at a time, the next to act."""
        decision = table.game.decision if table.game else None
        if decision and decision.formation:
            play.give(decision.options[-1].form.model_validate(decision.options[-1].given))
        else:
            play.go_to(roll_call.next_formation(table, play.unit_panel.counter))

    def centre() -> None:
        counter = play.unit_panel.counter
        if at := counter.at if counter else play.ordering.at:
            camera.look_at(*plane.centre(camera.grid, at))

    def may_replay() -> bool:
        return bool(table.view and table.sitting.replay)

    def whole_stack() -> None:
        if (counter := play.unit_panel.counter) and play.scene.pieces:
            play.ordering.take_along(
                one.id for one in play.scene.pieces.stacks.get(counter.at, ()) if one.id != counter.id
            )

    def selected() -> bool:
        return bool(play.ordering.unit or play.ordering.at)

    return [
        Command(
            "save_game",
            "Save the game…",
            play.saver.save_as,
            "Ctrl+Alt+S",
            "content-save-outline",
            "Game/3",
            enabled=lambda: table.game,
        ),
        Command(
            "end_game",
            "End the game…",
            play.end_game,
            icon="flag-outline",
            menu="Game/3",
            help="In a match: resign, or propose to stop.",
            enabled=lambda: table.human_to_act and table.game and table.game.may_end_early,
        ),
        Command(
            "take_back",
            "Undo the last order",
            play.take_back,
            "",
            "undo",
            "Game/4",
            enabled=lambda: table.can_undo,
        ),
        Command(
            "pause",
            "Pause",
            lambda: table.pause(not table.paused),
            "P",
            "pause",
            "Game/4",
            enabled=running,
            checked=lambda: table.paused,
        ),
        Command("step", "Step", table.step, ".", "step-forward", "Game/4", "Show the next order, and pause.", running),
        Command(
            "skip",
            "Skip",
            table.skip,
            "K",
            "fast-forward",
            "Game/4",
            "Hurry on to your next move, or the next turn.",
            running,
        ),
        Command(
            "blank",
            "Blank the screen",
            lambda: table.blank(True),
            "H",
            menu="Game/5",
            enabled=lambda: table.view,
        ),
        Command("replay_game", "Replay from the start", partial(table.replay, 0), menu="Game/4", enabled=may_replay),
        Command(
            "replay_turn",
            "Replay the opponent's last turn",
            table.replay_opponent,
            "B",
            menu="Game/4",
            enabled=may_replay,
        ),
        Command("to_combat", "Play on to the next combat", table.step_to_combat, ",", menu="Game/4", enabled=running),
        Command(
            "advisor",
            "Combat advisor",
            play.ordering.consult,
            "O",
            "lightbulb-outline",
            "Tools/3",
            enabled=lambda: table.human_to_act and table.view and table.view.has_advisor(),
        ),
        Command(
            "whole_stack",
            "Select the whole stack",
            whole_stack,
            "A",
            menu="Tools/1",
            enabled=lambda: own_unit() and table.game and table.game.ruleset.style.moves_stacks,
        ),
        Command(
            "game_reports",
            "Reports…",
            play.show_reports,
            "R",
            "text-box-outline",
            "Game/5",
            "The forces, and the conditions of the game.",
            lambda: table.view,
        ),
        Command(
            "newspaper",
            "Newspaper",
            lambda: play.newspaper_viewer.put_down() if play.newspaper_viewer.paper else play.newspaper_viewer.open(),
            "W",
            "newspaper-variant-outline",
            "Game/5",
            "Read the latest edition, or any before it.",
            lambda: table.view and table.shown and table.shown.ruleset.has_newspaper,
        ),
        *(
            Command(
                f"answer_{number}",
                f"Give the {ordinal(number)} answer",
                partial(play.panel.decisions.press, number),
                str(number),
                help="Presses that button of the Game panel.",
                enabled=lambda: table.human_to_act,
            )
            for number in range(1, ANSWER_KEYS + 1)
        ),
        Command(
            "show_result",
            "Show the result",
            play.show_result,
            menu="Game/5",
            enabled=lambda: table.view and not running(),
        ),
        Command(
            "next_unit",
            "Next unit",
            lambda: play.go_to(roll_call.next_ready(table, play.ordering.unit)),
            "N",
            "account-arrow-right-outline",
            "Tools/1",
            "The next that can still act.",
            lambda: table.human_to_act,
        ),
        Command(
            "previous_in_formation",
            "Previous unit of the formation",
            partial(step_in_formation, -1),
            "[",
            "chevron-left",
            "Tools/1",
            enabled=own_unit,
        ),
        Command(
            "next_in_formation",
            "Next unit of the formation",
            partial(step_in_formation, 1),
            "]",
            "chevron-right",
            "Tools/1",
            enabled=own_unit,
        ),
        Command(
            "next_formation", "Next formation", next_formation, "F", menu="Tools/1", enabled=lambda: table.human_to_act
        ),
        Command("centre_on_unit", "Centre the map on it", centre, "C", "crosshairs-gps", "Tools/2", enabled=selected),
        Command(
            "show_in_editor",
            "Show it in the editor",
            play.show_in_editor,
            "E",
            "pencil-outline",
            "Tools/2",
            enabled=lambda: selected() and table.is_test,
        ),
    ]


def view_commands(play: "PlayWorkspace") -> list[Command]:
    scene = play.scene

    def switch(name: str) -> None:
        scene.switches ^= {name}
        play.canvas.scroll_at_edges("edges" in scene.switches)
        play.refresh()

    def glance(name: str) -> None:
        scene.glance = "" if scene.glance == name else name
        play.canvas.update()

    def is_on(name: str) -> bool:
        return name == scene.glance or name in scene.switches

    return [
        *(
            Command(f"glance_{name}", title, partial(glance, name), key, icon, "View/4", checked=partial(is_on, name))
            for name, (title, key, icon) in GLANCES.items()
        ),
        *(
            Command(f"show_{name}", title, partial(switch, name), menu="View/5", checked=partial(is_on, name))
            for name, title in SWITCHES.items()
        ),
    ]


def offer_overlays(play: "PlayWorkspace", rules: Ruleset) -> None:
    """Give those of the rules in play their commands, and hide any others."""
    commands = play.commands
    scene = play.scene

    def switch(name: str) -> None:
        scene.overlays[name] = not scene.shows(name)
        play.refresh()

    def in_play() -> bool:
        return (play.table.game.ruleset if play.table.game else play.document.ruleset) is rules

    for name, overlay in rules.overlays.items():
        if (id := f"overlay_{rules.id}_{name}") not in commands.declared:
            play.declare(
                Command(
                    id,
                    overlay.title,
                    partial(switch, name),
                    overlay.key,
                    overlay.icon,
                    "View/6",
                    "",
                    in_play,
                    partial(scene.shows, name),
                )
            )
            if overlay.icon:
                play.toolbar.insertAction(play.overlay_place, commands[id])
    for id in (id for id in commands.declared if id.startswith("overlay_")):
        commands[id].setVisible(bool(commands.declared[id].enabled()))
