"""Publishing a VASSAL module."""

from pathlib import Path

from engine.model.scenario import Scenario
from engine.model.words import counted
from studio.publish.drawing import MapOptions, Progress
from studio.publish.vassal import for_vassal, save_module
from studio.workspaces.publish.products.base import Product, Proof, Work, map_image


class VassalProduct(Product):
    """A board and counters for playing in VASSAL."""

    id = "vassal"
    title = "VASSAL"
    verb = "Export a VASSAL module…"
    icon_name = "view-grid-outline"
    about = (
        "A board with a numbered grid, counters in their starting hexes, and a private window for each side with its"
        " briefing and reinforcements. VASSAL does not apply the rules, so give players the printed charts too."
    )
    kind = "VASSAL modules"
    suffixes = (".vmod",)

    def proof(self, scenario: Scenario, page: int) -> Work[Proof]:
        def work(progress: Progress) -> Proof:
            shown, _, warnings = for_vassal(scenario)
            placed = len(scenario.on_map())
            waiting = len(scenario.units) - placed
            tally = f"{counted(placed, 'counter')} on the board, and {waiting:,} waiting off it."
            return Proof(map_image(shown, MapOptions(), progress), " ".join([tally, *warnings]))

        return work

    def export(self, scenario: Scenario, path: Path) -> Work[str]:
        def work(progress: Progress) -> str:
            warnings = save_module(scenario, path, progress)
            return " ".join(warnings)

        return work
