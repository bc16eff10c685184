"""Turning the bytes of a file into text."""

import codecs
from typing import NamedTuple

import chardet

from engine.model.limits import BadInput

ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western (Windows-1252)",
    "mac-roman": "Western (Mac)",
    "cp850": "Western (DOS)",
    "cp1250": "Central European (Windows-1250)",
    "iso8859-2": "Central European (ISO 8859-2)",
    "cp1257": "Baltic (Windows-1257)",
    "cp1251": "Cyrillic (Windows-1251)",
    "koi8-r": "Cyrillic (KOI8-R)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp874": "Thai (Windows-874)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean (Windows-949)",
    "gb18030": "Chinese, simplified (GB 18030)",
    "big5hkscs": "Chinese, traditional (Big5)",
}
"""The encodings that a designer is offered: Python's name for each, and its title."""

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
_LIKE_WESTERN = ("mac-roman", "cp850", "iso8859-2", "cp1257")
"""A short Western file is too easily taken for one of these, so they are used only when chosen."""
_DETECTED = [name for name in dict.fromkeys([*_UNICODE, *ENCODINGS]) if name not in _LIKE_WESTERN]


class WrongEncoding(BadInput):
    """A file is not in the encoding that was chosen, or that it declares. Another might read it."""


class Decoded(NamedTuple):
    """A file's text, and the encoding that it was read in."""

    text: str
    encoding: str


def encoding_named(name: str) -> str:
    """Python's own name for an encoding of text."""
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise BadInput(f"“{name}” is not an encoding that Hexfront knows. Try a name such as cp1251.") from None
    return codecs.lookup(name).name


def is_unicode(encoding: str) -> bool:
    return encoding in _UNICODE


def detect_encoding(content: bytes) -> str:
    """The likeliest encoding of some bytes. Raises `BadInput` if they are not text at all."""
    found = chardet.detect(content, max_bytes=len(content) or 1, include_encodings=_DETECTED, compat_names=False)
    if found["encoding"] is None:
        raise BadInput("It is not a text file.")
    return encoding_named(found["encoding"])


def decode(content: bytes, encoding: str = "") -> Decoded:
    """The text, with plain line ends and no byte order mark. With no encoding named, it is detected."""
    encoding = encoding_named(encoding) if encoding else detect_encoding(content)
    try:
        text = content.decode(encoding)
    except UnicodeError as failure:
        line = content.count(b"\n", 0, getattr(failure, "start", 0)) + 1
        raise WrongEncoding(f"Line {line:,} is not written in {encoding}. Choose another encoding.") from None
    if "\0" in text:
        raise BadInput("It is not a text file.")
    return Decoded(text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n"), encoding)


def ascii_outline(content: bytes) -> bytes:
    """A file's ASCII characters alone, which show what kind of file it is whatever its encoding."""
    return content.translate(None, b"\0" + bytes(range(128, 256)))
