"""What the linters cannot say of the source: it has no import cycles, and none of some habits that are hard to read."""

import ast

import grimp
import networkx
import pytest

from tests.support.makers import ROOT

COORDINATES = {"x y", "dx dy", "xs ys", "q r", "col row", "row col", "column row", "row column", "lat lon", "lon lat"}


@pytest.fixture(scope="module")
def nodes():
    """Every part of the source, with its file."""
    paths = [path for package in ("engine", "studio") for path in sorted((ROOT / package).rglob("*.py"))]
    return [(path.relative_to(ROOT), node) for path in paths for node in ast.walk(ast.parse(path.read_bytes()))]


def test_no_modules_import_each_other_in_a_circle():
    imports = grimp.build_graph("engine", "studio", cache_dir=None)
    graph = networkx.DiGraph(
        (module, imported)
        for module in imports.modules
        for imported in imports.find_modules_directly_imported_by(module)
    )
    assert [sorted(circle) for circle in networkx.strongly_connected_components(graph) if len(circle) > 1] == []


def is_called_one(node):
    return (isinstance(node, ast.Name) and node.id == "one") or (isinstance(node, ast.arg) and node.arg == "one")


def assigns_unrelated_things(node):
    """Swaps and coordinates may share a line."""
    if not (
        isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Tuple) and isinstance(node.value, ast.Tuple)
    ):
        return False
    targets, values = ([ast.unparse(part) for part in side.elts] for side in (node.targets[0], node.value))
    names = " ".join(target.split(".")[-1].strip("_") for target in targets)
    return sorted(targets) != sorted(values) and names not in COORDINATES


def multiplies_by_a_condition(node):
    if not (isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult)):
        return False
    is_text_or_list = isinstance(node.left, ast.JoinedStr | ast.List) or isinstance(getattr(node.left, "value", 0), str)
    is_condition = isinstance(node.right, ast.Compare | ast.BoolOp) or ast.unparse(node.right).startswith(
        ("not ", "bool(")
    )
    return is_text_or_list and is_condition


def hides_an_if_in_a_loop(node):
    if not (isinstance(node, ast.For | ast.comprehension) and isinstance(node.iter, ast.IfExp)):
        return False
    return any(ast.unparse(branch) in ("()", "[]") for branch in (node.iter.body, node.iter.orelse))


@pytest.mark.parametrize(
    "habit", [is_called_one, assigns_unrelated_things, multiplies_by_a_condition, hides_an_if_in_a_loop]
)
def test_the_source_is_free_of(habit, nodes):
    assert [f"{path}:{getattr(node, 'iter', node).lineno}" for path, node in nodes if habit(node)] == []


def test_a_computer_player_reads_nothing_private_of_what_it_is_given(nodes):
    private = [
        f"{path}:{node.lineno}"
        for path, node in nodes
        if "ai" in path.parts
        and isinstance(node, ast.Attribute)
        and node.attr.startswith("_")
        and not node.attr.startswith("__")
        and node.attr != "_replace"
        and ast.unparse(node.value) not in ("self", "cls")
    ]
    assert private == []
