"""Sealing a match, so that its file cannot be read or quietly changed with ordinary tools.

The key is in this source, since the opponent's Hexfront must open the file with nothing but the file. The seal
therefore stops a curious player, and not a programmer. What he changes is caught by `engine.formats.turn_files`.
"""

import base64
import binascii
import hashlib
import zlib

from pydantic import BaseModel, Field

from engine.formats.text import Lines
from engine.model.fields import Data
from engine.model.limits import FILE_BYTES, BadInput

SEALED = "sealed"
_KEY = hashlib.sha512(b"Hexfront sealed game, version 2").digest()
_LINE_LENGTH = 100


class SealedFile(BaseModel):
    sealed: tuple[str, ...] = Field(description="A whole game file, compressed, encrypted and written in Base64.")


def seal(game_file: bytes) -> Data:
    """The body of a sealed file. The same game always gives the same bytes, which is why the cipher is AES-SIV."""
    from cryptography.hazmat.primitives.ciphers.aead import AESSIV

    encrypted = AESSIV(_KEY).encrypt(zlib.compress(game_file), None)
    text = base64.b64encode(encrypted).decode()
    return {SEALED: Lines(text[start : start + _LINE_LENGTH] for start in range(0, len(text), _LINE_LENGTH))}


def unseal(content: Data) -> bytes:
    """The game file within the body of a sealed one."""
    from cryptography.exceptions import InvalidTag
    from cryptography.hazmat.primitives.ciphers.aead import AESSIV

    text = "".join(SealedFile.model_validate(content).sealed)
    try:
        compressed = AESSIV(_KEY).decrypt(base64.b64decode(text), None)
        game_file = zlib.decompressobj().decompress(compressed, FILE_BYTES + 1)
    except (InvalidTag, binascii.Error, ValueError, zlib.error):
        raise BadInput("Its seal is broken: it has been altered or damaged since Hexfront wrote it.") from None
    if len(game_file) > FILE_BYTES:
        raise BadInput(f"Unsealed, it would be larger than the limit of {FILE_BYTES >> 20} MB.")
    return game_file
