"""A form in a dialog."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QLineEdit, QListWidget, QStackedWidget, QWidget

from engine.model.fields import Data, Spec
from studio.widgets.dialogs import framed, run_dialog
from studio.widgets.forms.base import Context
from studio.widgets.forms.nested import Group
from studio.widgets.parts import column, label, row, scrolling

_MOST_SECTIONS = 2


def fill_in(
    parent: QWidget, title: str, spec: Spec, value: Data, context: Context, verb: str = "OK", note: str = ""
) -> Data:
    """The edited value, or raises `Cancelled`. A form with many sections gets a page for each."""
    edited = dict(value)

    def take(form: Group) -> None:
        edited.update({name: form.value[name] for name in form.editors if name in form.value})

    def page(fields: tuple[Spec, ...]) -> QWidget:
        form = Group(replace(spec, fields=fields), context)
        form.set_value(value)
        form.edited.connect(partial(take, form))
        return column(form, None, margin=6)

    sections = [field for field in spec.fields if field.kind in ("group", "table")]
    if len(sections) <= _MOST_SECTIONS:
        content = page(spec.fields)
        content.setMinimumWidth(400)
        if content.sizeHint().height() > 560:
            content = scrolling(content)
            content.setMinimumSize(460, 540)
    else:
        pages = {"General": tuple(field for field in spec.fields if field not in sections)}
        pages |= {field.title: (field,) for field in sections}
        contents, stack = QListWidget(), QStackedWidget()
        for name, fields in pages.items():
            if fields:
                contents.addItem(name)
                stack.addWidget(scrolling(page(fields)))
        contents.setFixedWidth(170)
        contents.currentRowChanged.connect(stack.setCurrentIndex)
        contents.setCurrentRow(0)
        content = row(contents, stack)
        content.setMinimumSize(700, 460)
    dialog = framed(parent, title, column(label(note, "muted", wrap=True), content) if note else content, verb)
    if first := dialog.findChild(QLineEdit):
        first.selectAll()
    run_dialog(dialog)
    if focused := dialog.focusWidget():
        focused.clearFocus()
    return edited
