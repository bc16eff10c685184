"""Running the command line as a user does."""

import os
import subprocess
import sys


def separately(*arguments, stdout=subprocess.PIPE, **environment):
    """In a process of its own, with no display."""
    bare = {
        name: value
        for name, value in os.environ.items()
        if name not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    }
    start = "import sys; from studio.cli.main import main; main(sys.argv[1:])"
    command = [sys.executable, "-c", environment.pop("before", "") + start, *arguments]
    return subprocess.run(
        command, env=bare | environment, stdout=stdout, stderr=subprocess.PIPE, text=True, check=False
    )
