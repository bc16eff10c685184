"""Publishing the map as a picture."""

from pathlib import Path

from PySide6.QtCore import QSize

from engine.model.scenario import Scenario
from studio.publish.drawing import Progress, zoom_within
from studio.publish.picture import FORMATS, PictureOptions, draw_picture, framed, picture_zoom, save_picture
from studio.workspaces.publish.products.base import PROOF_PIXELS, Product, Proof, Work


def _size_in_words(size: QSize) -> str:
    return f"{size.width():,} × {size.height():,} pixels."


class PictureProduct(Product):
    """One image of the whole map."""

    id = "picture"
    title = "Picture"
    verb = "Export a picture…"
    icon_name = "image-outline"
    keys = "Ctrl+Shift+E"
    about = "Name the file .png, .jpg or .svg. An SVG stays sharp at any size, and opens in drawing programs."
    kind = "Pictures"
    suffixes = tuple(FORMATS)
    choices = PictureOptions

    def proof(self, scenario: Scenario, page: int) -> Work[Proof]:
        options = PictureOptions(**self.form.value)

        def work(progress: Progress) -> Proof:
            full = framed(scenario, options, picture_zoom(scenario, options))
            proof_zoom = min(full.zoom, zoom_within(scenario.board, PROOF_PIXELS))
            image = draw_picture(framed(scenario, options, proof_zoom), progress)
            return Proof(image, _size_in_words(full.size))

        return work

    def export(self, scenario: Scenario, path: Path) -> Work[str]:
        options = PictureOptions(**self.form.value)
        return lambda progress: _size_in_words(save_picture(scenario, path, options, progress))
