"""What the Deploy workspace's tools share."""

from studio.document.document import Document
from studio.workspaces.deploy.selection import Selection
from studio.workspaces.shared.map_tool import MapTool


class DeployTool(MapTool):
    """A tool that acts on the selection, or changes it."""

    def __init__(self, document: Document, selection: Selection) -> None:
        super().__init__(document)
        self.selection = selection
