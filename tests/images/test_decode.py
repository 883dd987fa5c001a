import base64
import io
import os
import random
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageCms

from nin_viz.errors import InputError
from nin_viz.images.decode import MAX_BYTES, MAX_PIXELS, load_image

BLOCKS = np.array([[0, 50, 100], [150, 200, 250]], np.uint8).repeat(16, 0).repeat(16, 1)
ORANGE = (200, 100, 50)
WHITE = (255, 255, 255)

# BLOCKS with orientation 6 in both its container and its EXIF. pi-heif cannot write files.
HEIC = base64.b64decode(
    "AAAAHGZ0eXBoZWljAAAAAG1pZjFoZWljbWlhZgAAAchtZXRhAAAAAAAAACFoZGxyAAAAAAAAAABwaWN0AAAAAAAAAAAA"
    "AAAAAAAAADRpbG9jAAAAAERAAAIAAQAAAAAB7AABAAAAAAAAAHIAAgAAAAACXgABAAAAAAAAACQAAAA4aWluZgAAAAAA"
    "AgAAABVpbmZlAgAAAAABAABodmMxAAAAABVpbmZlAgAAAQACAABFeGlmAAAAAA5waXRtAAAAAAABAAABB2lwcnAAAADm"
    "aXBjbwAAAHZodmNDAQNwAAAAkAAAAAAAHvAA/P34+AAADwNgAAEAGEABDAH//wNwAAADAJAAAAMAAAMAHroCQGEAAQAq"
    "QgEBA3AAAAMAkAAAAwAAAwAeoCCBBZbq5Ka5uAhoMCAAAAMDIAAAAwAhYgABAAZEAcFzwIkAAAATY29scm5jbHgAAQAN"
    "AAaAAAAAFGlzcGUAAAAAAAAAQAAAAEAAAAAoY2xhcAAAADAAAAABAAAAIAAAAAH////wAAAAAv///+AAAAACAAAAEHBp"
    "eGkAAAAAAwgICAAAAAlpcm90AwAAABlpcG1hAAAAAAAAAAEAAQaBAgMFhIYAAAAaaXJlZgAAAAAAAAAOY2RzYwACAAEA"
    "AQAAAJ5tZGF0AAAAbigBrxOA5scoU//+s70Y1b1+0V8/+qZOCe49hocZbE/6yxzISY9ulp2p2bmMSXyyp9r7EWoVXaww"
    "85vCDgCVpzJVK6mYbpDE0WdyZgW0AtJKpCaXPEzIMjjn0dCEp0qCK4N8+L3RlMOVB4+8+J0qAAAABkV4aWYAAE1NACoA"
    "AAAIAAEBEgADAAAAAQAGAAAAAAAA"
)


def save(image, format_, **options):
    stream = io.BytesIO()
    image.save(stream, format_, **options)
    return stream.getvalue()


def flat(colour, mode="RGB"):
    return Image.new(mode, (8, 8), colour)


def exif(tags):
    result = Image.Exif()
    result.update(tags)
    return result.tobytes()


def png(row, depth=8, colour_type=2, size=(1, 1), **chunks):
    """A PNG put together by hand, for what Pillow does not write."""
    header = struct.pack(">2I5B", *size, depth, colour_type, 0, 0, 0)
    chunks = {"IHDR": header, **chunks, "IDAT": zlib.compress(b"\0" + bytes(row)), "IEND": b""}
    bodies = [name.encode() + content for name, content in chunks.items()]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        (len(body) - 4).to_bytes(4) + body + zlib.crc32(body).to_bytes(4) for body in bodies
    )


def words(*values):
    return struct.pack(f">{len(values)}H", *values)


def overwrite(data, marker, offset, new):
    start = data.index(marker) + offset
    return data[:start] + new + data[start + len(new) :]


def assert_decodes_to(data, expected, within=1):
    pixels = load_image(data).pixels
    np.testing.assert_allclose(pixels, np.broadcast_to(expected, pixels.shape), atol=within)


def assert_refused(source, cause):
    with pytest.raises(InputError, match=cause):
        load_image(source)


@pytest.fixture(params=["JPEG", "PNG", "WEBP", "AVIF", "HEIC", "TIFF", "GIF", "BMP"])
def container(request):
    if request.param == "HEIC":
        return HEIC
    return save(Image.fromarray(np.rot90(BLOCKS, -1)), request.param)


def test_every_container_gives_read_only_rgb_bytes(container):
    pixels = load_image(container).pixels
    assert (pixels.shape, pixels.dtype, pixels.flags.writeable) == ((48, 32, 3), np.uint8, False)
    assert np.abs(pixels - np.rot90(BLOCKS, -1)[..., None].astype(int)).mean() < 2


@pytest.mark.parametrize("format_", ["JPEG", "PNG", "WEBP", "AVIF", "TIFF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_orientation(format_, orientation):
    # From the EXIF standard: the sides of the scene along the stored top row and left column.
    a, t = BLOCKS, BLOCKS.T
    stored = [a, a[:, ::-1], a[::-1, ::-1], a[::-1], t, t[::-1], t[::-1, ::-1], t[:, ::-1]]
    tags = exif({ExifTags.Base.Orientation: orientation})
    data = save(Image.fromarray(stored[orientation - 1]), format_, exif=tags)
    assert_decodes_to(data, BLOCKS[..., None], within=15)


@pytest.mark.parametrize(
    ("format_", "dtype", "white"),
    [
        ("PNG", "uint16", 2**16 - 1),
        ("TIFF", "uint16", 2**16 - 1),
        ("TIFF", ">u2", 2**16 - 1),
        ("TIFF", "int32", 255),
        ("TIFF", "int32", 2**31 - 1),
        ("TIFF", "float32", 1),
    ],
)
def test_deep_grey_is_neither_clipped_nor_stretched(format_, dtype, white):
    grey = BLOCKS // 2
    image = Image.fromarray((grey / 255 * white).astype(dtype))
    assert_decodes_to(save(image, format_), grey[..., None])


def test_signed_16_bit_grey():
    data = save(flat(2**15 // 5, "I;16"), "TIFF", tiffinfo={ExifTags.Base.SampleFormat: 2})
    assert_decodes_to(data, 51)


PNGS = {
    "16-bit colour": (png(words(0xC8FF, 0x6400, 0x3280), 16), ORANGE),
    "2-bit grey": (png([0b01000000], 2, 0), 85),
    "palette": (png([1], 8, 3, PLTE=bytes(WHITE + ORANGE)), ORANGE),
    "palette alpha": (png([0], 8, 3, PLTE=bytes(3), tRNS=bytes([51])), 204),
    "16-bit grey alpha": (png(words(0, 51 * 257), 16, 4), 204),
    "colour key": (
        png([1, 2, 3, *ORANGE], size=(2, 1), tRNS=words(1, 2, 3)),
        [WHITE, ORANGE],
    ),
    "16-bit colour key": (
        png(words(*[0x1234] * 3, *[0x3434] * 3), 16, size=(2, 1), tRNS=words(*[0x1234] * 3)),
        [[255], [0x34]],
    ),
    "16-bit grey key": (
        png(words(0x1234, 0x1212), 16, 0, size=(2, 1), tRNS=words(0x1234)),
        [[255], [0x12]],
    ),
    "linear colour": (png([128] * 3, gAMA=(100_000).to_bytes(4)), 188),
    "linear grey": (png([128], 8, 0, gAMA=(100_000).to_bytes(4)), 188),
    "usual gamma": (png([20] * 3, gAMA=(45_455).to_bytes(4)), 20),
    "long metadata": (png(ORANGE, zTXt=b"note\0\0" + zlib.compress(b"a" * 2**21)), ORANGE),
    "broken EXIF": (png(ORANGE, eXIf=b"nonsense"), ORANGE),
    "broken profile": (png(ORANGE, iCCP=b"name\0\0" + zlib.compress(b"nonsense")), ORANGE),
}


@pytest.mark.parametrize("kind", PNGS)
def test_kinds_of_png(kind):
    assert_decodes_to(*PNGS[kind])


@pytest.mark.parametrize("format_", ["PNG", "WEBP", "AVIF", "TIFF"])
def test_alpha_is_laid_over_white(format_):
    data = save(flat((*ORANGE, 51), "RGBA"), format_)
    assert_decodes_to(data, 0.2 * np.array(ORANGE) + 0.8 * 255, within=2)


@pytest.mark.parametrize("format_", ["GIF", "PNG", "WEBP", "AVIF", "TIFF", "MPO"])
def test_animation_gives_its_first_frame(format_):
    data = save(flat(ORANGE), format_, save_all=True, append_images=[flat("blue")])
    assert_decodes_to(data, ORANGE, within=3)


# Linear light to linear sRGB, as published with each standard.
FROM_P3 = [[1.2249, -0.2249, 0], [-0.0421, 1.0421, 0], [-0.0196, -0.0786, 1.0983]]
FROM_2020 = [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]]
FROM_ADOBE = [[1.3984, -0.3984, 0], [0, 1, 0], [0, -0.0429, 1.0429]]


def orange_in_srgb(matrix, gamma=None):
    stored = np.array(ORANGE) / 255
    linear = stored**gamma if gamma else ((stored + 0.055) / 1.055) ** 2.4
    return 255 * (1.055 * (np.array(matrix) @ linear) ** (1 / 2.4) - 0.055)


@pytest.mark.parametrize(("code", "matrix"), [(1, np.eye(3)), (9, FROM_2020), (12, FROM_P3)])
def test_wide_gamut_named_by_a_code(code, matrix):
    expected = orange_in_srgb(matrix)
    assert_decodes_to(png(ORANGE, cICP=bytes([code, 13, 0, 1])), expected)
    avif = save(flat(ORANGE), "AVIF", quality=100)
    assert_decodes_to(overwrite(avif, b"nclx", 4, words(code)), expected, within=4)


def test_adobe_rgb_named_by_a_camera():
    tags = exif({ExifTags.IFD.Exif: {ExifTags.IFD.Interop: {ExifTags.Interop.InteropIndex: "R03"}}})
    data = save(flat(ORANGE), "JPEG", exif=tags, quality=100)
    assert_decodes_to(data, orange_in_srgb(FROM_ADOBE, gamma=2.2), within=2)


@pytest.mark.parametrize("format_", ["JPEG", "PNG", "WEBP", "AVIF", "TIFF"])
def test_embedded_profile_is_applied_whatever_its_name(format_):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = overwrite(overwrite(srgb, b"rXYZ", 0, b"?"), b"bXYZ", 0, b"r")
    swapped = overwrite(swapped, b"?XYZ", 0, b"b")
    assert_decodes_to(save(flat(ORANGE), format_, icc_profile=swapped), ORANGE[::-1], within=3)


def test_profile_tag_that_holds_a_number_is_ignored():
    data = save(flat(ORANGE), "TIFF", icc_profile=b"junk")
    as_integer = overwrite(data, struct.pack("<H", 34675), 2, struct.pack("<HI", 4, 1))
    assert_decodes_to(as_integer, ORANGE)


@pytest.mark.parametrize("format_", ["JPEG", "TIFF"])
def test_cmyk(format_):
    assert_decodes_to(save(flat((0, 255, 102, 51), "CMYK"), format_), (204, 0, 122), within=2)


def test_sources_and_names(tmp_path):
    data = png(ORANGE)
    path = tmp_path / "猫 (1).jpg"
    path.write_bytes(data)
    already_read = io.BytesIO(data)
    already_read.read()
    for source in (path, str(path), data, bytearray(data), already_read):
        assert_decodes_to(source, ORANGE)
    assert load_image(path).name == "猫 (1).jpg"
    assert load_image(path, "cat").name == "cat"


def test_unusable_sources(tmp_path):
    closed = io.BytesIO()
    closed.close()
    assert_refused(tmp_path, "folder")
    assert_refused(tmp_path / "missing.png", "does not exist")
    assert_refused("a\0b", "null")
    assert_refused(closed, "closed")
    assert_refused(io.StringIO("text"), "binary file")
    assert_refused(None, "not NoneType")


REFUSED = {
    "empty": (b"", "empty"),
    "web page": (b"\n<!DOCTYPE html><title>Not found</title>", "web page"),
    "PDF": (b"%PDF-1.7", "not an image in a format"),
    "PostScript": (save(flat(ORANGE), "EPS"), "not an image in a format"),
    "no palette": (png([1], 8, 3), "damaged"),
    "HEIC label": (overwrite(HEIC, b"Exif", 0, b"\x87"), "damaged"),
}


@pytest.mark.parametrize("kind", REFUSED)
def test_refusal_names_the_cause(kind):
    assert_refused(*REFUSED[kind])


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_truncated(container):
    for kept in (20, len(container) // 2, len(container) * 3 // 4):
        assert_refused(container[:kept], "cut short")


def test_long_file_is_not_read_to_its_end(tmp_path):
    with (tmp_path / "long.png").open("w+b") as stream:
        stream.truncate(2 * MAX_BYTES)
        assert_refused(stream, "50 MB")
        assert stream.tell() == MAX_BYTES + 1


@pytest.mark.parametrize("side", [11_000, 16_000, 60_000])
def test_pixel_bomb_is_refused_by_its_header(side):
    # The pixels are missing, so decoding first would report damage.
    small = flat(ORANGE)
    for data in (
        png([], size=(side, side)),
        overwrite(save(small, "JPEG"), b"\xff\xc0", 5, words(side, side)),
        overwrite(save(small, "GIF"), b"GIF", 6, struct.pack("<2H", side, side)),
        overwrite(save(small, "BMP"), b"BM", 18, struct.pack("<2I", side, side)),
        overwrite(save(small, "AVIF"), b"ispe", 8, words(0, side, 0, side)),
        overwrite(HEIC, b"ispe", 8, words(0, side, 0, side)),
    ):
        assert_refused(data, "120 megapixels")


@pytest.mark.filterwarnings("error")
def test_pixel_limit_is_exact():
    assert_refused(png([], 1, 0, (10_000, MAX_PIXELS // 10_000 + 1)), "megapixels")
    assert_refused(png([], 1, 0, (10_000, MAX_PIXELS // 10_000))[:-24], "cut short")


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_random_damage_gives_a_photo_or_an_input_error(container):
    rng = random.Random(0)
    for _ in range(60):
        damaged = bytearray(container)
        for index in rng.sample(range(min(len(damaged), 500)), 3):
            damaged[index] = rng.randrange(256)
        try:
            pixels = load_image(damaged).pixels
        except InputError as error:
            assert any(cause in str(error) for cause in ("damaged", "too large", "not an image"))
        else:
            assert (pixels.shape[2:], pixels.dtype) == ((3,), np.uint8)


@pytest.fixture
def uploads():
    folder = os.environ.get("NIN_VIZ_UPLOADS")
    if not folder:
        pytest.skip("NIN_VIZ_UPLOADS is not set")
    return Path(folder)


@pytest.mark.parametrize("folder", ["colour", "grey"])
def test_uploads_match_the_expected_picture(uploads, folder):
    with Image.open(uploads / folder / "expected.png") as image:
        expected = np.asarray(image.convert("RGB"), int)
    for path in (uploads / folder).iterdir():
        assert np.abs(load_image(path).pixels - expected).mean() <= 4, path.name


def test_unusual_uploads_keep_their_size(uploads):
    for path in (uploads / "other").iterdir():
        with Image.open(path) as image:
            assert load_image(path).pixels.shape == (image.height, image.width, 3)


def test_bad_uploads_are_refused(uploads):
    for name in ("cut-short.jpg", "empty.png", "web-page.jpg"):
        assert_refused(uploads / "refuse" / name, Path(name).stem.replace("-", " "))
