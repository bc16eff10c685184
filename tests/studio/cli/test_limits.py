"""Whatever is past a limit is refused by name, in a process that has too little memory to take it in."""

import json
import os
import struct
import subprocess
import sys
import zipfile
import zlib
from base64 import b64encode

import pytest

from tests.support.makers import ROOT, blank, saved
from tests.support.tiled import write_tmx

_RUN = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
from studio.cli.main import main
for line in sys.argv[1:]:
    try:
        main(line.split())
    except SystemExit as exit:
        print(exit.code, file=sys.stderr)
"""


def scenario(path, **changes):
    path.write_text(json.dumps(json.loads(saved(blank())) | changes))


def claiming(path, name, size, entries=1):
    """A zip that says that its entries are so large."""
    with zipfile.ZipFile(path, "w") as archive:
        for number in range(entries):
            archive.writestr(f"{number or ''}{name}", b"x")
            archive.infolist()[-1].file_size = size


def zeros(megabytes):
    """A zlib stream of that many, made by repeating one block."""
    packer = zlib.compressobj()
    first, next_one = (packer.compress(bytes(1 << 20)) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    return first + next_one * (megabytes - 1)


@pytest.mark.skipif(not sys.platform.startswith("linux"), reason="it caps the memory as Linux does")
def test_each_limit_is_refused_by_name_under_a_memory_cap(tmp_path):
    scenario(tmp_path / "wide.json", map={"columns": 2001, "rows": 900_000})
    scenario(tmp_path / "many.json", units=[{"id": f"u{n}", "formation": "f"} for n in range(100_001)])
    scenario(
        tmp_path / "deep.json",
        formations=[{"id": f"f{n}", "country": "red", "parent": f"f{n + 1}"} for n in range(20_000)],
    )
    (tmp_path / "dense.json").write_text('{"units": [' + "{}," * 20_000_000 + "{}]}")
    for name in "large.json", "large.csv", "large.hexpack", "large.tmx", "large.map":
        with (tmp_path / name).open("wb") as file:
            file.truncate(257 << 20)
    claiming(tmp_path / "full.hexpack", "a.scenario.json", 200 << 20, 6)
    claiming(tmp_path / "crowded.hexpack", "a", 1, 10_001)
    claiming(tmp_path / "full.xlsx", "xl/workbook.xml", 2 << 30)
    bomb = f'<data encoding="base64" compression="zlib">{b64encode(zeros(1100)).decode()}</data>'
    write_tmx(tmp_path, f'<layer name="a" width="3" height="2">{bomb}</layer>')
    (tmp_path / "wide.map").write_text("\n".join([", ".join(["Gg"] * 2100)] * 4))
    (tmp_path / "many.csv").write_text("side,unit,type,count\n" + "Blue,A,Sherman,1\n" * 100_001)
    head = b"IHDR" + struct.pack(">IIBBBBB", 90_000, 90_000, 8, 0, 0, 0, 0)
    (tmp_path / "huge.png").write_bytes(
        b"\x89PNG\r\n\x1a\n\0\0\0\r" + head + struct.pack(">I", zlib.crc32(head)) + b"\0\0\0\0IDAT"
    )
    refusals = {
        "check wide.json": "1 to 2,000 hexes a side",
        "check many.json": "at most 100,000 units",
        "check deep.json": "nested more than 32 deep",
        "check dense.json": "over 8,000,000 objects",
        "check large.json": "at most 256 MB",
        **{f"import large.{kind} -o out.json": "at most 256 MB" for kind in ("csv", "tmx", "map")},
        "unpack large.hexpack -o out": "at most 256 MB",
        "unpack full.hexpack -o out": "limit of 1 GB",
        "unpack crowded.hexpack -o out": "at most 10,000",
        "import full.xlsx -o out.json": "at most 1,024 MB",
        "import a.tmx -o out.json": "more",
        "import wide.map -o out.json": "1 to 2,000 hexes a side",
        "import many.csv -o out.json": "100,000",
        "import huge.png -o out.json": "pixels",
    }
    environment = os.environ | {"PYTHONPATH": str(ROOT), "OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(
        [sys.executable, "-c", _RUN, *refusals],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        text=True,
        check=False,
    )
    said = done.stderr.split("\n2\n")
    assert (len(said), list(tmp_path.glob("out*"))) == (len(refusals) + 1, []), done.stderr
    for (line, limit), message in zip(refusals.items(), said, strict=False):
        assert (line.split()[1] in message, limit in message) == (True, True), message
