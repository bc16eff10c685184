"""Reading picture files."""

import io
import warnings
from pathlib import Path

from PIL import Image, UnidentifiedImageError

from engine.disk.reading import read_bytes
from engine.model.limits import BadInput

_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "TIFF", "WEBP")


def open_picture(source: Path | bytes) -> Image.Image:
    """The picture in a file or in some bytes. It is decoded at once, so that any damage is refused here."""
    content = source if isinstance(source, bytes) else read_bytes(source)
    try:
        with warnings.catch_warnings(action="error", category=Image.DecompressionBombWarning):
            picture = Image.open(io.BytesIO(content), formats=_FORMATS)
        picture.load()
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise BadInput(f"A picture may have at most {Image.MAX_IMAGE_PIXELS:,} pixels.") from None
    except UnidentifiedImageError:
        raise BadInput("It is not a picture that Hexfront can read.") from None
    except (OSError, ValueError, SyntaxError) as failure:
        raise BadInput(f"The picture is damaged ({failure}).") from None
    return picture
