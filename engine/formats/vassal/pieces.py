"""The strings in which VASSAL describes a counter."""

from collections.abc import Sequence
from typing import NamedTuple

_CONTROL = 130
"""The Control key, as Java's mask of modifiers."""


class Trait(NamedTuple):
    """One of a counter's abilities: what it is, and the state that it starts in."""

    type: str
    state: str = ""


def joined(delimiter: str, *fields: object) -> str:
    """Some fields as one string, escaped as VASSAL's own encoder does it."""

    def escaped(field: str) -> str:
        quoted = field.startswith("\\") or (field.startswith("'") and field.endswith("'"))
        inner = field.replace(delimiter, "\\" + delimiter)
        return f"'{inner}'" if quoted else inner

    return delimiter.join(escaped(str(field)) for field in fields)


def plain(text: str) -> str:
    """A designer's text on one line. A last backslash would swallow the delimiter after it, so a space follows."""
    line = " ".join(text.split())
    return f"{line} " if line.endswith("\\") else line


def _control_key(letter: str) -> str:
    return f"{ord(letter)},{_CONTROL}"


def basic(image: str = "", name: str = "", id: int | None = None) -> Trait:
    """The innermost trait of every counter, which has its picture and its name."""
    written_id = "" if id is None else id
    return Trait(joined(";", "piece", "", "", image, plain(name)), f"null;0;0;{written_id};0")


def prototype(name: str) -> Trait:
    """The traits that many counters share, by the name of their definition."""
    return Trait(joined(";", "prototype", name))


def marker(**values: str) -> Trait:
    """Values that a counter carries, for players to search and sort by."""
    return Trait(joined(";", "mark", joined(",", *values)), joined(",", *map(plain, values.values())))


def delete() -> Trait:
    """Lets a player remove a counter."""
    return Trait(joined(";", "delete", "Delete", _control_key("D"), ""))


def _only(side: str) -> str:
    """The field that lets only one side's player use a trait."""
    return "sides:" + joined(":", side)


def invisible(side: str, hidden: bool) -> Trait:
    """Lets a side's player hide a counter from everybody else."""
    type = joined(";", "hide", _control_key("I"), "Hide or reveal", "", _only(side), "0.7", "", "false")
    return Trait(type, side if hidden else "null")


def mask(side: str, image: str, name: str) -> Trait:
    """Shows everybody else only an image and a name, until the side's player reveals the counter."""
    type = joined(
        ";", "obs", _control_key("M"), image, "Conceal or reveal", "I", plain(name), _only(side), "", "", "false"
    )
    return Trait(type, joined(";", side, ""))


def layer(
    name: str, images: Sequence[str], level: int, on: tuple[str, str], back: tuple[str, str], loops: bool
) -> Trait:
    """Images that a player steps through, from `level` 1. `on` and `back` are each a menu text and a key."""
    on_text, on_key = on
    back_text, back_key = back
    blank_level_names = "," * (len(images) - 1)
    # VASSAL reads these fields by their order. Those that are not named here turn off what is not wanted.
    commands = "", 2, "", on_text, 2, "", back_text, 2, "", "", "", 1
    looks = "false", 0, 0, joined(",", *images), blank_level_names, str(loops).lower(), name
    following = "", "", "false", "", 1
    keys = 1, "true", "", _control_key(on_key), _control_key(back_key), "", "1.0", "", "true"
    return Trait(joined(";", "emb2", *commands, *looks, *following, *keys), str(level))


def piece(*traits: Trait) -> str:
    """The string for a whole counter. The outermost trait is given first, and the basic piece last."""
    type, state = traits[-1]
    for trait in reversed(traits[:-1]):
        type = joined("\t", trait.type, type)
        state = joined("\t", trait.state, state)
    return "+/" + joined("/", "null", type, state)
