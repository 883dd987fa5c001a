import io
import struct
import subprocess
import sys
import zlib

import numpy as np
import pytest
from PIL import Image

from nin_viz import InputError, load_image
from nin_viz.images.isolated import open_upload


@pytest.fixture(scope="module")
def avif():
    file = io.BytesIO()
    Image.linear_gradient("L").convert("RGB").save(file, "AVIF")
    return file.getvalue()


def test_its_own_process_gives_the_same_pixels_and_messages(avif):
    photo = open_upload(avif, "a.avif")
    np.testing.assert_array_equal(photo.pixels, load_image(avif).pixels)
    assert photo.name == "a.avif"
    with pytest.raises(InputError, match="120 megapixels"):
        open_upload(
            avif.replace(struct.pack(">II", 256, 256), struct.pack(">II", 2**16, 2**16)), ""
        )


def test_a_decoder_that_crashes_only_refuses_the_file(avif, tmp_path, monkeypatch):
    (tmp_path / "pi_heif.py").write_text("import os; os.kill(os.getpid(), 9)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.raises(InputError, match="damaged"):
        open_upload(avif, "")


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's cap on memory")
def test_a_bomb_is_refused_without_the_memory_that_it_asks_for():
    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    side = 13_000  # 676 MB once decoded, and under the limit at which Pillow itself refuses
    header = struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0)
    rows = zlib.compress(bytes(3 * side + 1) * 100)
    bomb = (
        b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", rows) + chunk(b"IEND", b"")
    )
    capped = (
        "import sys, resource, psutil; from nin_viz.images.isolated import open_upload;"
        "cap = psutil.Process().memory_info().vms + 100_000_000;"
        "resource.setrlimit(resource.RLIMIT_AS, (cap, cap));"
        "open_upload(sys.stdin.buffer.read(), '')"
    )
    child = subprocess.run([sys.executable, "-c", capped], input=bomb, capture_output=True)
    assert child.stderr.splitlines()[-1].endswith(b"the limit is 120 megapixels.")
