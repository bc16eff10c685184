"""Showing a pack, and installing, updating, removing or unpacking it."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from PySide6.QtWidgets import QDialog, QPushButton, QVBoxLayout, QWidget

from engine.formats import library, packs
from engine.formats.library import Installed
from engine.formats.packs import Pack
from engine.model.words import counted
from studio.widgets.background import Cancelled
from studio.widgets.dialogs import ask, folder_to_use, reporting, run_dialog, wait_for
from studio.widgets.pack_view import PackView
from studio.widgets.parts import button, label, row


def installed_file(pack: Installed, name: str) -> bytes:
    with suppress(OSError):
        return (pack.folder / name).read_bytes()
    return b""


class PackDialog(QDialog):
    """It is accepted once the library has changed."""

    def __init__(self, parent: QWidget, pack: Pack | Installed) -> None:
        super().__init__(parent)
        self.view = PackView()
        self._pack = pack
        self._present = library.copy_of(pack.manifest)
        self.status = label(role="muted", wrap=True)
        buttons = [button("Remove from the library…", self._acting(self._remove))] if self._present else []
        if isinstance(pack, Pack):
            self.view.show_pack(pack.manifest, pack.files.__getitem__)
            buttons.append(button("Unpack to a folder…", self._acting(lambda: self._unpack(pack))))
            buttons += self._install_buttons(pack)
        else:
            self.view.show_pack(pack.manifest, lambda name: installed_file(pack, name))
        for made in buttons[:-1]:
            made.setAutoDefault(False)
        layout = QVBoxLayout(self)
        layout.addWidget(self.view, 1)
        layout.addWidget(self.status)
        layout.addWidget(row(button("Close", self.reject), None, *buttons))
        self.setWindowTitle("Scenario pack")
        self.resize(900, 600)

    def _install_buttons(self, pack: Pack) -> list[QPushButton]:
        """The last is the default, and removes nothing."""
        namesakes = library.namesakes(pack.manifest)
        buttons = []
        verb = "Install"
        self.status.setText("Installing puts it in your library, on the start page.")
        if self._present:
            verb = "Install again"
            self.status.setText("This is already in your library.")
        elif namesakes:
            verb = "Install, and keep both"
            self.status.setText("Your library has another pack with this title and author.")
            buttons.append(button("Update the other…", self._acting(lambda: self._update(pack, namesakes))))
        buttons.append(button(verb, self._acting(lambda: self._install(pack)), primary=True))
        buttons[-1].setDefault(True)
        return buttons

    def _acting(self, action: Callable[[], None]) -> Callable[[], None]:
        def act() -> None:
            with reporting(self):
                action()

        return act

    def _install(self, pack: Pack) -> None:
        wait_for(self, "Installing…", lambda _: library.install(pack), cancellable=False)
        self.accept()

    def _update(self, pack: Pack, old_packs: list[Installed]) -> None:
        """They are removed only once the new one is in place."""
        lines = ["These will be removed from your library:"]
        for old in old_packs:
            edition = f" (version {old.manifest.about.edition})" if old.manifest.about.edition else ""
            lines += [f"{offering.title}{edition}" for offering in old.manifest.offerings]
        ask(self, "Update the pack?", "\n".join(lines), "Remove them, and install")
        wait_for(self, "Installing…", lambda _: library.install(pack), cancellable=False)
        for old in old_packs:
            library.remove(old)
        self.accept()

    def _remove(self) -> None:
        if self._present is None:
            raise Cancelled
        ask(self, "Remove the pack?", "Your saved games, and anything that you saved from it, will stay.", "Remove it")
        library.remove(self._present)
        self.accept()

    def _unpack(self, pack: Pack) -> None:
        folder: Path = folder_to_use(self, "Unpack to")
        if clashes := packs.in_the_way(pack, folder):
            names = ", ".join(path.name for path in clashes[:8])
            ask(self, "Replace files?", f"That folder already has other files called {names}.", "Replace them")
        written = wait_for(self, "Unpacking…", lambda _: packs.unpack(pack, folder, overwrite=True), cancellable=False)
        self.status.setText(f"Unpacked {counted(len(written), 'file')} to {folder}.")


def show_pack(parent: QWidget, pack: Pack | Installed) -> None:
    """Raises `Cancelled` unless the library has changed."""
    run_dialog(PackDialog(parent, pack))
