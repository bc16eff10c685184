"""Reading and writing XML, in which a designer's text stays text."""

import re
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from xml.parsers.expat import ErrorString, errors

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from engine.disk.encodings import WrongEncoding, ascii_outline, decode, encoding_named, is_unicode
from engine.model.limits import BadInput

_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_DECLARATION = re.compile(rb"""\s*<\?xml[^>]*\sencoding\s*=\s*["']([\w.:-]+)["']""")
_ENCODING_FAULTS = (errors.XML_ERROR_INVALID_TOKEN, errors.XML_ERROR_INCORRECT_ENCODING)
_DECLARATION_BYTES = 400
_IDEOGRAPHS = "".join(map(chr, range(0x4E00, 0x4E10)))
"""A few Chinese characters, which only an encoding with letters of several bytes can write."""


def declared_encoding(content: bytes) -> str:
    """The encoding that XML says it is in. XML that does not say is Unicode."""
    declaration = _DECLARATION.match(ascii_outline(content[:_DECLARATION_BYTES]))
    return encoding_named(declaration[1].decode()) if declaration else "utf-8"


def xml_fault(line: int, column: int, code: int) -> BadInput:
    """The refusal for an error of the XML parser."""
    message = f"Line {line}, column {column + 1} is not valid XML: {ErrorString(code)}."
    if ErrorString(code) in _ENCODING_FAULTS:
        return WrongEncoding(f"{message} If the file is not in the encoding that it declares, choose another.")
    return BadInput(message)


def parser_lacks(encoding: str) -> bool:
    """Whether an encoding has letters of several bytes and is not Unicode, which the XML parser cannot read."""
    return not is_unicode(encoding) and len(_IDEOGRAPHS.encode(encoding, "ignore")) > 0


def read_xml(content: bytes, encoding: str = "") -> Element:
    """Parse XML. An encoding that is named overrules the file's own. A DOCTYPE is accepted, but never loaded."""
    content = content.lstrip()
    if not content:
        raise BadInput("The file is empty.")
    if not encoding and parser_lacks(declared_encoding(content)):
        encoding = declared_encoding(content)
    try:
        source = decode(content, encoding).text.lstrip() if encoding else content
        root: Element = fromstring(source)
    except ElementTree.ParseError as failure:
        raise xml_fault(*failure.position, failure.code) from None
    except DefusedXmlException:
        raise BadInput("It declares XML entities, which Hexfront does not expand.") from None
    except (ValueError, LookupError):
        raise WrongEncoding("It declares an encoding that cannot be read. Choose another.") from None
    return root


def _attribute_text(value: object) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    return _ILLEGAL.sub("", str(value))


def element(parent: Element | None, tag: str, text: str | None = None, /, **attributes: object) -> Element:
    """A new element. Characters that XML cannot hold are left out, and a switch is written as true or false."""
    node = Element(tag, {key: _attribute_text(value) for key, value in attributes.items()})
    if text is not None:
        node.text = _ILLEGAL.sub("", text)
    if parent is not None:
        parent.append(node)
    return node


def xml_bytes(root: Element, indent: str = " ") -> bytes:
    """An XML file in UTF-8. The tree is indented in place."""
    ElementTree.indent(root, indent)
    return b'<?xml version="1.0" encoding="UTF-8"?>\n' + ElementTree.tostring(root, "unicode").encode() + b"\n"
