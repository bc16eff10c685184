"""Names for files that are safe on every system."""

import re
import unicodedata

_UNSAFE = re.compile(r'[\x00-\x1f<>:"/\\|?*]|^[. ]+|[. ]+$')
_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)

_LONGEST_NAME = 240
"""The most bytes in a name. File systems allow 255, and a backup's name is a little longer than its file's."""
_LONGEST_STEM = 180


def is_safe(name: str) -> bool:
    """Whether every system allows a file this name. Windows forbids the most, including the names of its devices."""
    if not 0 < len(name.encode(errors="replace")) <= _LONGEST_NAME:
        return False
    return not _UNSAFE.search(name) and not _DEVICES.fullmatch(name)


def file_name(wanted: str) -> str:
    """The nearest safe name, with room left for a suffix."""
    encoded = unicodedata.normalize("NFC", wanted).encode(errors="replace")
    shortened = encoded[:_LONGEST_STEM].decode(errors="ignore")
    name = _UNSAFE.sub("_", shortened) or "scenario"
    return f"_{name}" if _DEVICES.fullmatch(name) else name
