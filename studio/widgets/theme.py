"""The dark and light themes, and icons that follow them."""

from string import Template

import qtawesome
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from studio.render.fonts import SANS, font

THEMES = {
    "dark": {
        "bar": "#1b1e23", "panel": "#24282e", "heading": "#2c3138", "input": "#1b1e23", "line": "#3a4048",
        "text": "#dde2e8", "muted": "#98a1ad", "faint": "#5d656f", "accent": "#e3b04b", "chosen": "#4a4029",
        "hover": "#343a43", "desk": "#15171b", "error": "#ef7a6d", "warning": "#e3b04b", "good": "#8fce7a",
    },
    "light": {
        "bar": "#e3e1db", "panel": "#f3f2ee", "heading": "#e8e6e0", "input": "#ffffff", "line": "#c6c3ba",
        "text": "#24282e", "muted": "#5d656f", "faint": "#a5a9ae", "accent": "#9a6a08", "chosen": "#f5dfa8",
        "hover": "#dedbd3", "desk": "#8f9299", "error": "#b8342a", "warning": "#9a6a08", "good": "#2f7a2a",
    },
}  # fmt: skip

COLOURS = {name: QColor(colour) for name, colour in THEMES["dark"].items()}
"""The theme in use. These objects are changed in place, so that icons made from them follow."""

_STYLE_SHEET = Template("""
QMainWindow::separator { background: $bar; width: 3px; height: 3px; }
QMenuBar, QStatusBar, #masthead { background: $bar; }
QMenuBar::item { padding: 4px 11px; background: transparent; }
QMenuBar::item:selected, QMenu::item:selected { background: $hover; }
QMenu { background: $panel; border: 1px solid $line; padding: 4px; }
QMenu::item { padding: 4px 22px 4px 12px; }
QMenu::item:disabled { color: $faint; }
QMenu::separator { height: 1px; background: $line; margin: 4px 8px; }
QStatusBar::item { border: none; }
QToolTip { background: $input; color: $text; border: 1px solid $line; padding: 4px; }
QToolBar { background: $panel; border: none; border-bottom: 1px solid $bar; padding: 3px 5px; spacing: 2px; }
QToolBar::separator { background: $line; width: 1px; margin: 6px 5px; }
QToolButton { border: 1px solid transparent; border-radius: 4px; padding: 3px; }
QToolButton:hover, QPushButton:hover { background: $hover; }
QToolButton:checked, QPushButton:checked { background: $chosen; border-color: $accent; }
QToolButton#tab { border: none; border-radius: 0; border-bottom: 2px solid transparent; padding: 8px 14px;
    font-size: 15px; color: $muted; }
QToolButton#tab:checked { background: $panel; border-bottom-color: $accent; color: $text; font-weight: bold; }
QToolButton#tab:disabled { color: $faint; }
QToolButton#brand { color: $accent; font-size: 17px; font-weight: bold; padding: 4px 12px; }
QToolButton#chip { border-color: $line; padding: 1px; font-size: 11px; color: $muted; }
QToolButton#chip:checked { border-color: $accent; color: $text; }
QToolButton#tile { padding: 2px 0; font-size: 12px; }
QPushButton { background: $heading; border: 1px solid $line; border-radius: 4px; padding: 5px 12px; }
QPushButton:disabled { color: $faint; }
QPushButton#primary { background: #e3b04b; border-color: #e3b04b; color: #1b1e23; font-weight: bold; }
QPushButton#primary:hover { background: #f0c468; }
QPushButton#primary:disabled { background: $heading; border-color: $line; color: $faint; }
QLineEdit, QPlainTextEdit { background: $input; border: 1px solid $line; border-radius: 4px; padding: 3px 5px; }
QLineEdit:focus, QPlainTextEdit:focus { border-color: $accent; }
QAbstractSpinBox QLineEdit, QAbstractItemView QLineEdit { border: none; padding: 0; }
QCheckBox::indicator:unchecked { background: $input; border: 1px solid $faint; border-radius: 2px; }
QTreeView, QListView, QTableView { background: $panel; border: none; outline: 0; }
QComboBox QListView { background: $input; border: 1px solid $faint; }
QTreeView::item, QListView::item { padding: 2px; }
QHeaderView::section { background: $panel; color: $muted; border: none; border-bottom: 1px solid $line;
    padding: 3px 6px; font-size: 12px; }
QTabWidget::pane { border: none; }
QTabBar::tab { background: transparent; color: $muted; padding: 6px 12px; border-bottom: 2px solid transparent; }
QTabBar::tab:selected { color: $text; border-bottom-color: $accent; }
QDialogButtonBox { dialogbuttonbox-buttons-have-icons: 0; }
QScrollArea { border: none; }
QScrollBar { background: transparent; width: 10px; height: 10px; }
QScrollBar::handle { background: $line; border-radius: 4px; min-height: 24px; min-width: 24px; margin: 1px; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: none; }
QSplitter::handle { background: $bar; }
QLabel#caption { background: $heading; color: $muted; font-size: 12px; font-weight: bold; padding: 5px 10px; }
QLabel#muted { color: $muted; }
QLabel#error { color: $error; }
QLabel#section { font-weight: bold; padding-top: 6px; }
QLabel#strong { font-weight: bold; }
QFrame#card { background: $panel; border: 1px solid $accent; border-radius: 8px; }
QLabel#title { font-size: 18px; font-weight: bold; }
QLabel#headline { font-size: 30px; font-weight: bold; }
QLabel#telex { background: #f4eedd; color: #211d18; border: 1px dashed #8a8270; padding: 6px;
    font-family: monospace; font-size: 12px; }
QLabel#result { background: $input; border-radius: 3px; padding: 2px 0; font-size: 12px; }
QLabel#banner { background: $chosen; border: 1px solid $accent; border-radius: 4px; padding: 8px; }
""")


def _palette() -> QPalette:
    """Qt's palette for the theme in use."""
    role = QPalette.ColorRole
    roles_by_colour = {
        "text": (role.WindowText, role.Text, role.ButtonText, role.HighlightedText, role.ToolTipText),
        "input": (role.Base, role.ToolTipBase),
        "heading": (role.AlternateBase,),
        "chosen": (role.Highlight,),
        "accent": (role.Link, role.Accent),
        "muted": (role.PlaceholderText,),
    }
    palette = QPalette(COLOURS["heading"], COLOURS["panel"])
    for name, roles in roles_by_colour.items():
        for colour_role in roles:
            palette.setColor(colour_role, COLOURS[name])
    for colour_role in roles_by_colour["text"]:
        palette.setColor(QPalette.ColorGroup.Disabled, colour_role, COLOURS["faint"])
    return palette


def apply_theme(name: str) -> None:
    """Put the whole application in one of the `THEMES`."""
    colours = THEMES[name]
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    for key, colour in colours.items():
        COLOURS[key].setRgb(QColor(colour).rgb())
    if application.property("theme") != name:  # Restyling every widget is slow.
        application.setProperty("theme", name)
        application.setStyle("Fusion")
        application.setFont(font(SANS, 14))
        application.setPalette(_palette())
        application.setStyleSheet(_STYLE_SHEET.substitute(colours))


def icon(name: str, colour: str = "text") -> QIcon:
    """One of the Material Design icons, in one of the theme's colours or a fixed one."""
    ink = COLOURS.get(colour) or QColor(colour)
    # A fixed colour is for a ground of the accent colour, on which a highlighted icon would vanish.
    highlight = COLOURS["accent"] if colour in COLOURS else ink
    drawn: QIcon = qtawesome.icon(f"mdi6.{name}", color=ink, color_on=highlight, color_disabled=COLOURS["faint"])
    return drawn
