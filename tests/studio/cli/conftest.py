import json

import pytest

from studio.cli.main import main


@pytest.fixture
def hexfront(capsys, tmp_path, monkeypatch, qapp):
    """Runs a command with --json. Gives its answer or, on exit status 2, its message."""
    monkeypatch.chdir(tmp_path)

    def run(line, status=0):
        with pytest.raises(SystemExit) as exit:
            main([*line.split(), "--json"])
        said = capsys.readouterr()
        assert exit.value.code == status, said.err
        return said.err if status == 2 else json.loads(said.out)

    return run
