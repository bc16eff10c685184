"""Reading a VASSAL module as VASSAL's own decoder and grid would."""

import zipfile
from xml.etree import ElementTree


def split(text, delimiter):
    fields, field, place = [], "", 0
    while place < len(text):
        if text[place] != delimiter:
            field += text[place]
        elif place and text[place - 1] == "\\":
            field = field[:-1] + delimiter
        else:
            fields, field = [*fields, field], ""
        place += 1
    return [one[1:-1] if len(one) > 1 and one[0] == one[-1] == "'" else one for one in (*fields, field)]


def traits(piece):
    """Each as its fields and its state, the outermost first."""
    command, _, type, state = split(piece, "/")
    assert command == "+"
    found = []
    while len(types := split(type, "\t")) == 2:
        (own, state), type = split(state, "\t"), types[1]
        found.append((split(types[0], ";"), own))
    return [*found, (split(type, ";"), state)]


class Module:
    def __init__(self, path):
        with zipfile.ZipFile(path) as archive:
            self.files = {name: archive.read(name) for name in archive.namelist()}
        self.root = ElementTree.fromstring(self.files["buildFile.xml"])

    def all(self, name, within=None):
        return [node for node in (self.root if within is None else within).iter() if node.tag.endswith(f".{name}")]

    def number_at(self, x, y):
        """That of the hex whose centre is exactly there."""
        grid, numbering = self.all("HexGrid")[0].attrib, self.all("HexGridNumbering")[0].attrib
        x, y = (y, x) if grid["sideways"] == "true" else (x, y)
        i, across = divmod(x - int(grid["x0"]), float(grid["dx"]))
        j, along = divmod(y - int(grid["y0"]) - i % 2 * float(grid["dy"]) / 2, float(grid["dy"]))
        assert across == along == 0, "the grid is out of line"
        j += i % 2 * (numbering["stagger"] == "true")

        def part(axis, raw):
            figure = int(raw) + int(numbering[f"{axis}Off"])
            if numbering[f"{axis}Type"] == "A":
                return chr(65 + figure % 26) * (figure // 26 + 1)
            return str(figure).zfill(int(numbering[f"{axis}Leading"]) + 1)

        return numbering["sep"].join((part("h", i), part("v", j))[:: 1 if numbering["first"] == "H" else -1])
