"""Reading and writing XML, in which a designer's text stays text."""

import re
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from engine.disk.reading import decode
from engine.model.limits import BadInput

_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def undeclared(text: str) -> str:
    """XML that has been decoded, without the line that says what its encoding was."""
    return re.sub(r"^(\s*)<\?xml[^>]*>", r"\1", text)


def read_xml(content: bytes) -> Element:
    """A DOCTYPE is accepted, but what it points to is never loaded."""
    text = decode(content)
    if not text.strip():
        raise BadInput("The file is empty.")
    try:
        root: Element = fromstring(undeclared(text))
    except ElementTree.ParseError as failure:
        line, column = failure.position
        raise BadInput(f"Line {line}, column {column + 1} is not valid XML: {ErrorString(failure.code)}.") from None
    except DefusedXmlException:
        raise BadInput("It declares XML entities, which Hexfront does not expand.") from None
    return root


def element(parent: Element | None, tag: str, text: str | None = None, /, **attributes: object) -> Element:
    """A new element. Characters that XML cannot hold are left out, and a switch is written as true or false."""
    values = {key: str(value).lower() if isinstance(value, bool) else str(value) for key, value in attributes.items()}
    made = Element(tag, {key: _ILLEGAL.sub("", value) for key, value in values.items()})
    made.text = text and _ILLEGAL.sub("", text)
    if parent is not None:
        parent.append(made)
    return made


def xml_bytes(root: Element, indent: str = " ") -> bytes:
    ElementTree.indent(root, indent)
    return b'<?xml version="1.0" encoding="UTF-8"?>\n' + ElementTree.tostring(root, "unicode").encode() + b"\n"
