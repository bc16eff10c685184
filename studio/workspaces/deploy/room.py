"""Making room among the docks for the Victory page and the timeline."""

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtWidgets import QDockWidget

from studio.widgets.camera import Camera
from studio.workspaces.shared.workspace import Workspace

_VICTORY_SHARE = 0.58
"""Of the workspace's width."""
_WIDEST_VICTORY_PAGE = 900
_MOST_TIMELINE_SHARE = 0.45
"""Of the workspace's height."""


class Room:
    """The Victory page is in the dock of `lists`, and the timeline in that of `notices`.

    A map that was all in view stays so, whatever room is left for it.
    """

    def __init__(self, workspace: Workspace, camera: Camera, lists: QDockWidget, notices: QDockWidget) -> None:
        self._workspace = workspace
        self._camera = camera
        self._lists = lists
        self._notices = notices
        self.usual_layout: QByteArray | None = None
        """While the Victory page has taken the room of the other docks, how they were."""

    def give_to_victory(self) -> None:
        workspace = self._workspace
        showed_whole_map = self._camera.shows_whole_map()
        self.usual_layout = workspace.saveState()
        for dock in workspace.docks:
            if dock is not self._notices:
                dock.setVisible(dock is self._lists)
        width = min(round(workspace.width() * _VICTORY_SHARE), _WIDEST_VICTORY_PAGE)
        workspace.resizeDocks([self._lists], [width], Qt.Orientation.Horizontal)
        if showed_whole_map:
            self._fit_map()

    def _fit_map(self) -> None:
        # The map's new size is known only once the docks have been laid out.
        if layout := self._workspace.layout():
            layout.activate()
        self._camera.fit()

    def take_back(self) -> None:
        """Put the docks as they were. The notices keep their height, which the timeline may have changed."""
        if self.usual_layout is not None:
            showed_whole_map = self._camera.shows_whole_map()
            height = self._notices.height()
            self._workspace.restoreState(self.usual_layout)
            self._workspace.resizeDocks([self._notices], [height], Qt.Orientation.Vertical)
            self.usual_layout = None
            if showed_whole_map:
                self._fit_map()

    def give_to_timeline(self, wanted_height: int) -> None:
        height = min(wanted_height, round(self._workspace.height() * _MOST_TIMELINE_SHARE))
        if height > self._notices.height():
            showed_whole_map = self._camera.shows_whole_map()
            self._workspace.resizeDocks([self._notices], [height], Qt.Orientation.Vertical)
            if showed_whole_map:
                self._fit_map()
