"""The ways that a sheet writes the name of a country."""

from engine.formats.sheets.words import folded

_SPELLINGS = {
    "United States": "american, us, usa, u s, u s a, america, united states of america, usmc",
    "Britain": "british, uk, u k, gb, br, great britain, united kingdom, england, english, commonwealth, cw",
    "Germany": "german, ger, ge, de, deutschland, deutsch, wehrmacht, heer, waffen ss, allemagne",
    "West Germany": "west german, frg, brd, wg, bundeswehr",
    "East Germany": "east german, gdr, ddr, nva",
    "Soviet Union": "soviet, ussr, sov, su, russia, russian, red army, cccp, ссср",
    "France": "french, fr, free french, free france",
    "Italy": "italian, ita, it, italia",
    "Japan": "japanese, jp, jpn",
    "Poland": "polish, pole, pl, polska",
    "Netherlands": "dutch, nl, holland, the netherlands",
    "Czechoslovakia": "czech, czechoslovak, czechoslovakian, cssr",
    "Austria": "austrian",
    "Australia": "australian",
    "Belgium": "belgian",
    "Brazil": "brazilian",
    "Bulgaria": "bulgarian",
    "Canada": "canadian, cdn",
    "China": "chinese",
    "Denmark": "danish, dane",
    "Egypt": "egyptian",
    "Finland": "finnish, finn",
    "Greece": "greek",
    "Hungary": "hungarian",
    "India": "indian",
    "Iran": "iranian",
    "Iraq": "iraqi",
    "Israel": "israeli, idf",
    "Jordan": "jordanian",
    "New Zealand": "nz",
    "North Korea": "north korean, dprk",
    "South Korea": "south korean, rok",
    "North Vietnam": "north vietnamese, pavn",
    "South Vietnam": "south vietnamese, arvn",
    "Norway": "norwegian",
    "Pakistan": "pakistani",
    "Portugal": "portuguese",
    "Romania": "romanian, rumania, rumanian",
    "Saudi Arabia": "saudi",
    "Slovakia": "slovak",
    "South Africa": "south african",
    "Spain": "spanish",
    "Syria": "syrian",
    "Turkey": "turkish, turk",
    "Yugoslavia": "yugoslav",
}
_KEYS_BY_SPELLING = {
    folded(spelling): folded(name) for name, spellings in _SPELLINGS.items() for spelling in spellings.split(", ")
}
_SUFFIXES = (" forces", " units", " troops", " army")


def country_key(text: str) -> str:
    """Text to compare countries by: “German”, “Germans” and “German forces” all give that of Germany."""
    key = folded(text)
    if key in _KEYS_BY_SPELLING:
        return _KEYS_BY_SPELLING[key]
    for suffix in _SUFFIXES:
        key = key.removesuffix(suffix)
    return _KEYS_BY_SPELLING.get(key) or _KEYS_BY_SPELLING.get(key.removesuffix("s"), key)


def is_country(text: str) -> bool:
    """Whether some text names a real country, and not a side such as Allies or Red."""
    return country_key(text) in _KEYS_BY_SPELLING.values()
