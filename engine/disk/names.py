"""Names for files that are safe on every system."""

import re
import unicodedata

_UNSAFE = re.compile(r'[\x00-\x1f<>:"/\\|?*]|^[. ]+|[. ]+$')
_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


def is_safe(name: str) -> bool:
    return 0 < len(name.encode(errors="replace")) <= 240 and not _UNSAFE.search(name) and not _DEVICES.fullmatch(name)


def file_name(wanted: str) -> str:
    """The nearest safe name, with room left for a suffix."""
    cut = unicodedata.normalize("NFC", wanted).encode(errors="replace")[:180].decode(errors="ignore")
    name = _UNSAFE.sub("_", cut) or "scenario"
    return f"_{name}" if _DEVICES.fullmatch(name) else name
