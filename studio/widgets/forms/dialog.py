"""A form in a dialog."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QLineEdit, QListWidget, QStackedWidget, QWidget

from engine.model.fields import Data, Spec
from studio.widgets.dialogs import dialog_around, run_dialog
from studio.widgets.forms.base import Context
from studio.widgets.forms.nested import Group
from studio.widgets.forms.sheet import SheetEditor
from studio.widgets.parts import button, column, label, named, row, scrolling

_MOST_SECTIONS_ON_ONE_PAGE = 2
_TALLEST_UNSCROLLED = 560
_CONTENTS_WIDTH = 180
_SIZE_WITH_SHEET = QSize(900, 560)
_SCROLLING_SIZE = QSize(500, 520)
_PLAIN_SIZE = QSize(400, 0)


def _fields_by_page(spec: Spec) -> dict[str, tuple[Spec, ...]]:
    """The fields for each page, by its title."""
    sections = [field for field in spec.fields if field.kind in ("group", "table")]
    if len(sections) <= _MOST_SECTIONS_ON_ONE_PAGE:
        return {"": spec.fields}
    pages = {}
    if general := tuple(field for field in spec.fields if field not in sections):
        pages["General"] = general
    for section in sections:
        pages[section.title] = (section,)
    return pages


def _add_page(stack: QStackedWidget, form: Group, must_scroll: bool) -> None:
    """Add a form to a stack of pages, and make the stack large enough for it."""
    page = column(form, None, margin=6)
    scrolls = must_scroll or page.sizeHint().height() > _TALLEST_UNSCROLLED
    stack.addWidget(scrolling(page) if scrolls else page)
    if form.findChild(SheetEditor):
        least_size = _SIZE_WITH_SHEET
    elif scrolls:
        least_size = _SCROLLING_SIZE
    else:
        least_size = _PLAIN_SIZE
    stack.setMinimumSize(least_size.expandedTo(stack.minimumSize()))


def edit_in_dialog(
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
    """Show a form, and return the edited value. Raises `Cancelled`. A form with many sections gets a page for each.

    Values that differ from `standard` are marked, and can be put back. A `roomy` form has space to grow.
    `follow` is given the values before and after each change, and returns any others that should change with it.
    """
    edited = dict(value)
    contents = named(QListWidget(), "Pages")
    stack = QStackedWidget()
    forms = {name: Group(replace(spec, fields=fields), context) for name, fields in _fields_by_page(spec).items()}

    def take_values(form: Group) -> None:
        consequences = follow(edited, edited | form.value) if follow else {}
        if consequences:
            form.set_value(form.value | consequences)
        edited.update({name: form.value[name] for name in form.editors if name in form.value})
        for index, (name, page) in enumerate(forms.items()):
            contents.item(index).setText(f"{name}  ●" if page.changed_fields() else name)

    def restore_defaults() -> None:
        assert standard
        form = list(forms.values())[stack.currentIndex()]
        form.set_value(form.value | {name: standard[name] for name in form.changed_fields()})
        take_values(form)

    has_pages = len(forms) > 1
    contents.addItems(list(forms))
    for form in forms.values():
        form.standard = standard
        form.set_value(value)
        form.edited.connect(partial(take_values, form))
        _add_page(stack, form, must_scroll=roomy or has_pages)
    take_values(form)  # This marks the pages that differ from the standard to begin with.
    contents.setFixedWidth(_CONTENTS_WIDTH)
    contents.currentRowChanged.connect(stack.setCurrentIndex)
    contents.setCurrentRow(0)

    parts: list[QWidget] = []
    if note:
        parts.append(label(note, "muted", wrap=True))
    parts.append(row(contents, stack) if has_pages else stack)
    if standard:
        parts.append(row(None, button("Restore this page's defaults", restore_defaults)))
    dialog = dialog_around(parent, title, column(*parts), verb)
    if first_line := dialog.findChild(QLineEdit):
        first_line.selectAll()
    run_dialog(dialog)
    return edited
