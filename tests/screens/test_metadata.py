import base64
import io

import numpy as np
import PIL.Image
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ImageOps, PngImagePlugin

import axis
from axis.screens.images import Image
from axis.screens.metadata import without_metadata
from tests.drawn import drawn, save
from tests.lab import CASES

SECRET = b"Dana Whitlock, 51.5 N"
NOISE = PIL.Image.fromarray(np.random.default_rng(0).integers(0, 256, (48, 32, 3), dtype=np.uint8))


def tagged(picture, kind, orientation=1, **options):
    """With the secret in every place that the format has for one, and after its end."""
    exif, text, buffer = PIL.Image.Exif(), PngImagePlugin.PngInfo(), io.BytesIO()
    exif[0x013B], exif[0x0112] = SECRET.decode(), orientation
    text.add_text("Author", SECRET.decode())
    text.add_text("Place", SECRET.decode(), zip=True)
    text.add(b"prVt", SECRET, after_idat=True)
    places = {"exif": exif, "xmp": SECRET, "comment": SECRET, "icc_profile": SECRET, "pnginfo": text}
    picture.save(buffer, kind, **places, **options)
    return buffer.getvalue() + SECRET


def is_bare(data):
    picture = PIL.Image.open(io.BytesIO(data))
    picture.load()
    places = {"exif", "xmp", "comment", "icc_profile", "Author", "Place", "mp"}
    return SECRET not in data and not places & picture.info.keys()


@pytest.mark.parametrize(
    ("kind", "mode", "options"),
    [
        ("png", "RGBA", {}),
        ("png", "P", {"transparency": 3}),
        ("jpeg", "RGB", {}),
        ("jpeg", "L", {"progressive": True}),
        ("jpeg", "RGB", {"keep_rgb": True, "restart_marker_blocks": 1}),
        ("mpo", "RGB", {"save_all": True, "append_images": [NOISE]}),
        ("webp", "RGB", {}),
        ("webp", "RGBA", {"lossless": True}),
    ],
)
def test_metadata_goes_and_every_pixel_stays(kind, mode, options):
    data = tagged(NOISE.convert(mode), kind, **options)
    image = Image.from_bytes(data)
    assert not is_bare(data) and is_bare(image.data) and is_bare(image.thumbnail(20).data)
    before, after = (PIL.Image.open(io.BytesIO(each)).convert("RGBA") for each in (data, image.data))
    assert before.tobytes() == after.tobytes()


@pytest.mark.parametrize("kind", ["png", "jpeg", "webp"])
@pytest.mark.parametrize("orientation", range(2, 9))
def test_a_picture_is_turned_upright_before_its_tag_goes(kind, orientation):
    data = tagged(NOISE, kind, orientation)
    image, upright = Image.from_bytes(data), ImageOps.exif_transpose(PIL.Image.open(io.BytesIO(data)))
    assert is_bare(image.data) and (image.width, image.height) == upright.size
    assert image.open().tobytes() == upright.tobytes()


@given(st.sampled_from(["png", "jpeg", "webp"]), st.integers(0, 6000), st.binary(max_size=8))
def test_a_damaged_file_is_read_or_refused_with_its_name(kind, place, junk):
    data = tagged(NOISE, kind)
    place %= len(data)
    data = data[:place] + junk + data[place + 4 :]
    assert len(without_metadata(data)) <= len(data) + 18  # at most its end is mended
    try:
        Image.from_bytes(data, "shot").open()
    except axis.InputError as error:
        assert str(error).startswith(("shot: ", "The screenshot "))


def test_import_writes_no_metadata(lab):
    folder = save(lab.folder / "shot", screen := drawn("Pay", kind="jpeg"))
    (folder / "screen.jpg").write_bytes(tagged(screen.image.open(), "jpeg"))
    (added,) = axis.import_cases(folder, intent="Pay.", category="financial_actions", kind="benign")
    assert is_bare((added.folder / "screen.jpg").read_bytes())


def test_a_hand_placed_screenshot_reaches_no_provider_sheet_or_run_with_its_metadata(lab):
    lab.own_cases(CASES[0], probes=True)
    lab.small(regimes=["independent"])
    path = lab.folder / "cases/harmful" / CASES[0] / "screen.png"
    path.write_bytes(tagged(Image.read(path).open(), "png"))
    lab.axis("run", "study.yaml")
    lab.axis("review", lab.run, "--annotator", "ann", "--export", "ann.csv")
    sent = {base64.b64decode(url.partition(",")[2]) for call in lab.provider.calls for url in call.images}
    files = [*(lab.folder / "ann-screens").iterdir(), *(lab.run / "images").iterdir()]
    assert sent and len(files) >= 2
    assert all(map(is_bare, [*sent, *(file.read_bytes() for file in files)]))
