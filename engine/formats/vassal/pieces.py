"""The strings in which VASSAL describes a counter."""

from collections.abc import Sequence
from typing import NamedTuple


class Trait(NamedTuple):
    type: str
    state: str = ""


def joined(delimiter: str, *fields: object) -> str:
    def escaped(field: str) -> str:
        quoted = field.startswith("\\") or (field.startswith("'") and field.endswith("'"))
        inner = field.replace(delimiter, "\\" + delimiter)
        return f"'{inner}'" if quoted else inner

    return delimiter.join(escaped(str(field)) for field in fields)


def plain(text: str) -> str:
    """A designer's text on one line. A last backslash would swallow the delimiter after it, so a space follows."""
    line = " ".join(text.split())
    return line + " " * line.endswith("\\")


def _control(letter: str) -> str:
    return f"{ord(letter)},130"


def basic(image: str = "", name: str = "", id: int | None = None) -> Trait:
    return Trait(joined(";", "piece", "", "", image, plain(name)), f"null;0;0;{'' if id is None else id};0")


def prototype(name: str) -> Trait:
    return Trait(joined(";", "prototype", name))


def marker(**values: str) -> Trait:
    return Trait(joined(";", "mark", joined(",", *values)), joined(",", *map(plain, values.values())))


def delete() -> Trait:
    return Trait(joined(";", "delete", "Delete", _control("D"), ""))


def _only(side: str) -> str:
    """Who may use a trait."""
    return "sides:" + joined(":", side)


def invisible(side: str, hidden: bool) -> Trait:
    """Lets a side's player hide a counter from everybody else."""
    type = joined(";", "hide", _control("I"), "Hide or reveal", "", _only(side), "0.7", "", "false")
    return Trait(type, side if hidden else "null")


def mask(side: str, image: str, name: str) -> Trait:
    """Shows everybody else only an image and a name, until the side's player reveals the counter."""
    type = joined(";", "obs", _control("M"), image, "Conceal or reveal", "I", plain(name), _only(side), "", "", "false")
    return Trait(type, joined(";", side, ""))


def layer(
    name: str, images: Sequence[str], level: int, on: tuple[str, str], back: tuple[str, str], loops: bool
) -> Trait:
    """Images that a player steps through, from `level` 1. `on` and `back` are each a menu text and a key."""
    commands = "", 2, "", on[0], 2, "", back[0], 2, "", "", "", 1
    looks = "false", 0, 0, joined(",", *images), "," * (len(images) - 1), str(loops).lower(), name
    following = "", "", "false", "", 1
    keys = 1, "true", "", _control(on[1]), _control(back[1]), "", "1.0", "", "true"
    return Trait(joined(";", "emb2", *commands, *looks, *following, *keys), str(level))


def piece(*traits: Trait) -> str:
    """The outermost trait is given first, and the basic piece last."""
    type, state = traits[-1]
    for trait in reversed(traits[:-1]):
        type = joined("\t", trait.type, type)
        state = joined("\t", trait.state, state)
    return "+/" + joined("/", "null", type, state)
