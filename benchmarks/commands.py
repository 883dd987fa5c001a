"""The command line, from start to exit."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.inputs import jpeg


def measure():
    yield "`--help`", _seconds("--help")
    with tempfile.TemporaryDirectory() as scratch:
        for count, megapixels in ((1, 0.3), (20, 0.3), (200, 0.3), (20, 12)):
            folder = Path(scratch, f"{count}x{megapixels}")
            (folder / "bison").mkdir(parents=True)
            file = jpeg(megapixels)
            for number in range(count):
                (folder / "bison" / f"{number}.jpg").write_bytes(file)
            times = (
                _seconds("predict", folder),
                _seconds("predict", folder, "--overlays", Path(scratch, "overlays")),
                _seconds("evaluate", folder),
            )
            yield (
                f"{count} × {megapixels} megapixels: predict, with overlays, evaluate",
                ", ".join(times),
            )


def _seconds(*arguments):
    began = time.perf_counter()
    command = [sys.executable, "-c", "from nin_viz.cli import main; main()", *arguments]
    subprocess.run(command, check=True, capture_output=True)
    return f"{time.perf_counter() - began:.2f} s"
