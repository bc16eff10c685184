"""Invented place names that suit a climate."""

import random
from collections.abc import Iterator

from engine.model.terrain import Climate

_STARTS_AND_ENDS = {
    "temperate": (
        "Alten Bel Bré Champ Clair Dorn Eschen Fal Fon Grün Haute Hollen Kirch Lan Lin Mar Mon Noir Ober Or "
        "Rei Ro Sau Stein Ten Val Ver Wal Wei Zell",
        "ac ange bach berg bourg court dorf eau feld ville heim ière ingen mont oy rode sart stadt thal val",
    ),
    "arid": (
        "Ab Akh Bar Dab Fuq Gam Had Jal Kas Khar Maa Mat Naq Qat Rah Sab Sol Taf Tem Zaf Zuw Haz Mek Dur",
        "ala ama ara at ayda eila ela ia ila ina ir iya oun rah ruk um un ura",
    ),
    "frozen": (
        "Ala Bely Hauki Jänis Kala Kivi Koivu Kuusi Lumi Mets Musta Niva Pitkä Rauta Salmi Suo Tolva Tuuli Vehka Ylä",
        "harju joki järvi kangas koski kylä lahti mäki niemi ranta salo selkä vaara vesi",
    ),
}


def _joined(start: str, end: str) -> str:
    """Two parts as one name, without doubling the letter where they meet."""
    return start + end.removeprefix(start[-1])


def place_names(climate: Climate, seed: int) -> Iterator[str]:
    """Endless names, which repeat only after every one has been used."""
    starts, ends = _STARTS_AND_ENDS[climate]
    names = [_joined(start, end) for start in starts.split() for end in ends.split()]
    dice = random.Random(seed)
    while True:
        yield from dice.sample(names, len(names))
