"""The commands that switch what Play shows on the map."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from engine.play.ruleset import Ruleset
from studio.widgets.canvas import MapCanvas
from studio.widgets.commands import Command
from studio.workspaces.play.scene import SWITCHES, Scene
from studio.workspaces.play.shown_plans import ShownPlans

OVERLAY_PREFIX = "overlay_"


class Glance(NamedTuple):
    """A view that lasts until the next order, or Escape."""

    title: str
    key: str
    icon: str


GLANCES = {
    "silhouettes": Glance("Silhouettes", "S", "tank"),
    "terrain": Glance("Terrain alone", "T", "layers-off-outline"),
    "sight": Glance("The unit's field of view", "V", "eye-outline"),
}


def glance_commands(scene: Scene, canvas: MapCanvas) -> list[Command]:
    def toggle(name: str) -> None:
        scene.glance = "" if scene.glance == name else name
        canvas.update()

    def is_on(name: str) -> bool:
        return name == scene.glance

    return [
        Command(
            f"glance_{name}",
            glance.title,
            partial(toggle, name),
            keys=glance.key,
            icon=glance.icon,
            menu="View/4",
            checked=partial(is_on, name),
        )
        for name, glance in GLANCES.items()
    ]


def switch_commands(scene: Scene, switched: Callable[[], None]) -> list[Command]:
    def toggle(name: str) -> None:
        scene.switches ^= {name}
        switched()

    def is_on(name: str) -> bool:
        return name in scene.switches

    return [
        Command(f"show_{name}", title, partial(toggle, name), menu="View/5", checked=partial(is_on, name))
        for name, title in SWITCHES.items()
    ]


def plan_command(plans: ShownPlans, switched: Callable[[], None]) -> Command:
    def toggle() -> None:
        plans.is_wanted = not plans.is_wanted
        switched()

    return Command(
        "show_plan",
        "Show the plan",
        toggle,
        keys="Shift+P",
        icon="strategy",
        menu="View/4",
        help="Draw what the computer means to do. A match keeps that secret until it is over.",
        enabled=lambda: plans.is_offered,
        checked=lambda: plans.is_on,
    )


def overlay_commands(scene: Scene, ruleset: Ruleset, switched: Callable[[], None]) -> list[Command]:
    """A switch for each of a ruleset's overlays. It is enabled only while those rules are in play."""

    def toggle(name: str) -> None:
        scene.switch_overlay(name)
        switched()

    return [
        Command(
            f"{OVERLAY_PREFIX}{ruleset.id}_{name}",
            overlay.title,
            partial(toggle, name),
            keys=overlay.key,
            icon=overlay.icon,
            menu="View/6",
            enabled=lambda: scene.ruleset is ruleset,
            checked=partial(scene.shows_overlay, name),
        )
        for name, overlay in ruleset.overlays.items()
    ]
