"""Showing a pack, and installing, updating, removing or unpacking it."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from PySide6.QtWidgets import QDialog, QPushButton, QVBoxLayout, QWidget

from engine.formats import library, packs
from engine.formats.library import Installed
from engine.formats.packs import Pack
from engine.model.words import counted
from studio.widgets.dialogs import ask, folder_to_use, reporting_errors, run_dialog, wait_for
from studio.widgets.pack_view import PackView
from studio.widgets.parts import button, label, row

_MOST_CLASHES_NAMED = 8


def installed_file(pack: Installed, name: str) -> bytes:
    """What a file of an installed pack holds, or nothing if it cannot be read."""
    with suppress(OSError):
        return (pack.folder / name).read_bytes()
    return b""


class PackDialog(QDialog):
    """Shows a pack, with what can be done with it. It is accepted once the library has changed."""

    def __init__(self, parent: QWidget, pack: Pack | Installed) -> None:
        super().__init__(parent)
        self.view = PackView()
        self.status = label(role="muted", wrap=True)
        installed_copy = library.copy_of(pack.manifest)
        buttons = []
        if installed_copy:
            buttons.append(self._button("Remove from the library…", partial(self._remove, installed_copy)))
        if isinstance(pack, Pack):
            self.view.show_pack(pack.manifest, lambda name: pack.files[name])
            buttons.append(self._button("Unpack to a folder…", partial(self._unpack, pack)))
            buttons += self._install_buttons(pack, is_installed=installed_copy is not None)
        else:
            self.view.show_pack(pack.manifest, partial(installed_file, pack))
        layout = QVBoxLayout(self)
        layout.addWidget(self.view, 1)
        layout.addWidget(self.status)
        layout.addWidget(row(button("Close", self.reject), None, *buttons))
        self.setWindowTitle("Scenario pack")
        self.resize(900, 600)

    def _button(self, text: str, action: Callable[[], None], primary: bool = False) -> QPushButton:
        """A button for an action that may be cancelled or refused."""

        def attempt() -> None:
            with reporting_errors(self):
                action()

        return button(text, attempt, primary=primary)

    def _install_buttons(self, pack: Pack, is_installed: bool) -> list[QPushButton]:
        """The ways to install a pack. The last is the default, and removes nothing."""
        buttons = []
        if is_installed:
            verb = "Install again"
            self.status.setText("This is already in your library.")
        elif namesakes := library.namesakes(pack.manifest):
            verb = "Install, and keep both"
            self.status.setText("Your library has another pack with this title and author.")
            buttons.append(self._button("Update the other…", partial(self._update, pack, namesakes)))
        else:
            verb = "Install"
            self.status.setText("Installing puts it in your library, on the start page.")
        install = self._button(verb, partial(self._install, pack), primary=True)
        install.setDefault(True)
        return [*buttons, install]

    def _install(self, pack: Pack) -> None:
        wait_for(self, "Installing…", lambda _: library.install(pack), cancellable=False)
        self.accept()

    def _update(self, pack: Pack, old_packs: list[Installed]) -> None:
        """Install a pack in the place of others. They are removed only once it is in place."""
        lines = ["These will be removed from your library:"]
        for old in old_packs:
            edition = f" (version {old.manifest.about.edition})" if old.manifest.about.edition else ""
            lines += [f"{offering.title}{edition}" for offering in old.manifest.offerings]
        ask(self, "Update the pack?", "\n".join(lines), "Remove them, and install")
        wait_for(self, "Installing…", lambda _: library.install(pack), cancellable=False)
        for old in old_packs:
            library.remove(old)
        self.accept()

    def _remove(self, pack: Installed) -> None:
        ask(self, "Remove the pack?", "Your saved games, and anything that you saved from it, will stay.", "Remove it")
        library.remove(pack)
        self.accept()

    def _unpack(self, pack: Pack) -> None:
        folder = folder_to_use(self, "Unpack to")
        if clashes := packs.files_overwritten(pack, folder):
            names = ", ".join(path.name for path in clashes[:_MOST_CLASHES_NAMED])
            ask(self, "Replace files?", f"That folder already has other files called {names}.", "Replace them")
        written = wait_for(self, "Unpacking…", lambda _: packs.unpack(pack, folder, overwrite=True), cancellable=False)
        self.status.setText(f"Unpacked {counted(len(written), 'file')} to {folder}.")


def show_pack(parent: QWidget, pack: Pack | Installed) -> None:
    """Show a pack in a dialog. Raises `Cancelled` unless the library has changed."""
    run_dialog(PackDialog(parent, pack))
