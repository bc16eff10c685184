"""Telling which kind of Hexfront document some bytes are, without opening the document."""

import io
import json
import re
import zipfile
from contextlib import suppress

from engine.disk.encodings import ascii_outline, decode
from engine.disk.versions import Kind, kind_named
from engine.model.limits import BadInput

PACK_MANIFEST = "manifest.json"
ZIP_SIGNATURE = b"PK\3\4"
"""The first bytes of a zip file, and so of a pack or an XLSX workbook."""

_HEADING_BYTES = 1000
_HEADING = re.compile(r'\s*\{\s*"format"\s*:\s*"([^"]*)"')


def kind_of_document(content: bytes) -> Kind | None:
    """The kind that a file says it is, or None if it is no Hexfront document. A damaged one still has its kind."""
    if content.startswith(ZIP_SIGNATURE):
        return "pack" if _has_manifest(content) else None
    start = ascii_outline(content[:_HEADING_BYTES]).decode()
    if heading := _HEADING.match(start):
        return kind_named(heading[1])
    if start.lstrip().startswith("{"):
        # Another program may have put the keys in another order.
        with suppress(BadInput, ValueError, RecursionError):
            return kind_named(json.loads(decode(content).text).get("format"))
    return None


def _has_manifest(content: bytes) -> bool:
    with suppress(zipfile.BadZipFile, ValueError, NotImplementedError), zipfile.ZipFile(io.BytesIO(content)) as archive:
        return any(name.rpartition("/")[2] == PACK_MANIFEST for name in archive.namelist())
    return False
