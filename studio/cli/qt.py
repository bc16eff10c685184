"""Starting Qt, or saying what to do when it cannot start."""

import ctypes
import os
import subprocess
import sys
from functools import cache
from pathlib import Path

from engine.model.limits import BadInput

_PACKAGES_ADVICE = (
    "On Debian or Ubuntu, run:\n  sudo apt install libegl1 libgl1 libfontconfig1 libdbus-1-3 libxkbcommon-x11-0"
    " libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0\n"
    "On other systems, install the packages that hold the same libraries."
)
_DISPLAY_ADVICE = (
    "Start it from a desktop session. Every command in `hexfront --help` works without one, for example:\n"
    "  hexfront play example:sorelle-crossing"
)
_PROBE = "from PySide6.QtGui import QGuiApplication; QGuiApplication([])"
"""A program that fails if Qt cannot open the display."""


def _import_qt() -> None:
    try:
        import PySide6.QtWidgets  # noqa: F401
    except ImportError as failure:
        raise BadInput(f"Qt needs a system library that is missing ({failure}). {_PACKAGES_ADVICE}") from None


@cache
def start_offscreen() -> object:
    """Start Qt for drawing pictures, with no display. The cache keeps the application that it returns alive."""
    _import_qt()
    from PySide6.QtGui import QGuiApplication

    if os.name == "nt":
        # With no display, Qt on Windows finds the system's fonts only if it is told where they are.
        os.environ.setdefault("QT_QPA_FONTDIR", str(Path(os.environ.get("WINDIR", "C:/Windows"), "Fonts")))
    return QGuiApplication.instance() or QGuiApplication(["hexfront", "-platform", "offscreen"])


def _x11_answers() -> bool:
    """Whether the X server takes a connection and Qt's plug-in for it loads. It costs a few milliseconds."""
    from PySide6.QtCore import QLibraryInfo

    try:
        ctypes.CDLL(f"{QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath)}/platforms/libqxcb.so")
        xcb = ctypes.CDLL("libxcb.so.1")
    except OSError:
        return False
    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    failed = xcb.xcb_connection_has_error(connection)
    xcb.xcb_disconnect(connection)
    return not failed


def require_display() -> None:
    """Raise `BadInput`, with advice, unless the studio's window can be opened."""
    on_linux = sys.platform.startswith("linux")
    chosen_platform = os.environ.get("QT_QPA_PLATFORM")
    if on_linux and not (chosen_platform or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        raise BadInput(f"The studio needs a display, and there is none. {_DISPLAY_ADVICE}")
    _import_qt()
    # Qt aborts the process when it cannot open a display, so where that is in doubt a child process tries first.
    if on_linux and (chosen_platform or not _x11_answers()):
        probe = subprocess.run([sys.executable, "-c", _PROBE], capture_output=True, text=True, check=False)
        if probe.returncode:
            cause = probe.stderr.strip().split("\n")[0]
            advice = f"{_PACKAGES_ADVICE}\nIf those are there: {_DISPLAY_ADVICE}"
            raise BadInput(f"Qt could not open the display ({cause}).\n{advice}")
