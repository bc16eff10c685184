"""Publishing the map for the Tiled editor."""

from pathlib import Path

from engine.model.scenario import Scenario
from studio.publish.drawing import MapOptions, Progress
from studio.workspaces.publish.products.base import Product, Proof, Work, map_image


class TiledProduct(Product):
    """A Tiled map and its tileset."""

    id = "tiled"
    title = "Tiled"
    verb = "Export for Tiled…"
    icon_name = "hexagon-multiple"
    about = "The map alone, with a picture of its tiles beside it. Hexfront reads it back with the terrain unchanged."
    kind = "Tiled maps"
    suffixes = (".tmx", ".tmj")

    def proof(self, scenario: Scenario, page: int) -> Work[Proof]:
        showing = MapOptions(units=False, objectives=False)
        return lambda progress: Proof(map_image(scenario, showing, progress))

    def export(self, scenario: Scenario, path: Path) -> Work[str]:
        from studio.publish.tiled import save_tiled  # Only now, so that the studio starts sooner.

        def work(progress: Progress) -> str:
            names = [written.name for written in save_tiled(scenario, path)]
            return f"Keep {' and '.join(names)} together."

        return work
