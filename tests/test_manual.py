import re
from pathlib import Path

import pytest

from studio.shell.manual import anchor
from tests.support.interface import interface
from tests.support.makers import ROOT

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(DOCS.rglob("*.md"))]


def links(page):
    found = re.findall(r"\]\((?!https://)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
    return [((page.parent / (path or page.name)).resolve(), heading) for path, heading in found]


def test_every_link_leads_somewhere_and_every_page_and_picture_is_linked():
    for path, heading in (link for page in PAGES for link in links(page)):
        assert path.is_file(), path
        assert not heading or heading in map(anchor, re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.M))
    assert {path for path, _ in links(DOCS / "README.md")} == {*DOCS.rglob("*.md")} - {DOCS / "README.md"}
    assert {*DOCS.glob("pictures/*")} <= {path for page in PAGES for path, _ in links(page)}


@pytest.mark.parametrize(
    "example", re.findall(r"```python\n(.*?)```", (DOCS / "scripting.md").read_text("utf-8"), re.S), ids=len
)
def test_each_script_runs(example, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(example, {})
    assert capsys.readouterr().out
    assert all(Path(name).exists() for name in re.findall(r'save\(scenario, "(.*)"', example))


def test_the_command_line_page_names_every_command_and_only_real_options():
    page, offered = (DOCS / "commands.md").read_text(encoding="utf-8"), "\n".join(interface())
    assert all(f"| `{name}" in page for name in re.findall(r"hexfront (\w+) needs", offered))
    assert [one for one in re.findall(r"--[a-z][a-z-]*", page) if f"takes {one}:" not in offered] == ["--help"]
