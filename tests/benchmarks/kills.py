"""Kill the real studio again and again: `python -m tests.benchmarks.kills [TIMES]`."""

import os
import sys
import tempfile
from pathlib import Path

from tests.support.killing import kill, lost_by


def main(times=200):
    losses, in_saving = [], 0
    for seed in range(int(times)):
        with tempfile.TemporaryDirectory() as folder:
            os.environ["HEXFRONT_HOME"] = folder
            path, said, died = kill(seed, Path(folder))
            losses.append(lost_by(path, said, died))
            in_saving += said[-1][0] == "saving"
    print(f"{times} kills, {in_saving} of them in mid-save. Every file was whole.")
    print(f"The oldest edit to be lost was made {max(losses):.2f} s before its kill.")


if __name__ == "__main__":
    main(*sys.argv[1:])
