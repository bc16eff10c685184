"""A form in a dialog."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QLineEdit, QListWidget, QStackedWidget, QWidget

from engine.model.fields import Data, Spec
from studio.widgets.dialogs import framed, run_dialog
from studio.widgets.forms.base import Context
from studio.widgets.forms.nested import Group
from studio.widgets.forms.sheet import SheetEditor
from studio.widgets.parts import button, column, label, named, row, scrolling

_MOST_SECTIONS = 2


def _pages(spec: Spec) -> dict[str, tuple[Spec, ...]]:
    sections = [field for field in spec.fields if field.kind in ("group", "table")]
    if len(sections) <= _MOST_SECTIONS:
        return {"": spec.fields}
    general = tuple(field for field in spec.fields if field not in sections)
    return ({"General": general} if general else {}) | {field.title: (field,) for field in sections}


def fill_in(
    parent: QWidget,
    title: str,
    spec: Spec,
    value: Data,
    context: Context,
    verb: str = "OK",
    note: str = "",
    standard: Data | None = None,
    roomy: bool = False,
    follow: Callable[[Data, Data], Data] | None = None,
) -> Data:
    """The edited value, or raises `Cancelled`. A form with many sections gets a page for each.

    Values that differ from `standard` are marked, and can be put back. A `roomy` form has space to grow.
    `follow` is given the values before and after each change, and returns any others that should change with it.
    """
    edited = dict(value)
    contents = named(QListWidget(), "Pages")
    stack = QStackedWidget()
    forms = {name: Group(replace(spec, fields=fields), context) for name, fields in _pages(spec).items()}

    def take(form: Group) -> None:
        if follow and (others := follow(edited, edited | form.value)):
            form.set_value(form.value | others)
        edited.update({name: form.value[name] for name in form.editors if name in form.value})
        for place, (name, page) in enumerate(forms.items()):
            contents.item(place).setText(f"{name}  ●" if page.changed_fields() else name)

    def restore() -> None:
        form = list(forms.values())[stack.currentIndex()]
        form.set_value(form.value | {name: (standard or {})[name] for name in form.changed_fields()})
        take(form)

    contents.addItems(list(forms))
    for form in forms.values():
        form.standard = standard
        form.set_value(value)
        form.edited.connect(partial(take, form))
        page = column(form, None, margin=6)
        tall = roomy or len(forms) > 1 or page.sizeHint().height() > 560
        stack.addWidget(scrolling(page) if tall else page)
        least = QSize(900, 560) if form.findChild(SheetEditor) else QSize(500, 520) if tall else QSize(400, 0)
        stack.setMinimumSize(least.expandedTo(stack.minimumSize()))
    take(form)
    contents.setFixedWidth(180)
    contents.currentRowChanged.connect(stack.setCurrentIndex)
    contents.setCurrentRow(0)
    parts: list[QWidget] = [row(contents, stack) if len(forms) > 1 else stack]
    parts += [row(None, button("Restore this page's defaults", restore))] if standard else []
    dialog = framed(parent, title, column(*([label(note, "muted", wrap=True)] if note else []), *parts), verb)
    if first := dialog.findChild(QLineEdit):
        first.selectAll()
    run_dialog(dialog)
    if focused := dialog.focusWidget():
        focused.clearFocus()
    return edited
