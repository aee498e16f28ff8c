"""Screens that AXIS drew on are stored as patches."""

import PIL.Image
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from axis.errors import InputError
from axis.screens.images import Image
from axis.store.images import patch_file, read_stored, save_image

SIDES = st.integers(0, 59)
STROKES = st.lists(st.tuples(SIDES, SIDES, st.tuples(*[st.integers(0, 255)] * 3)), max_size=5)


def base(kind):
    return Image.from_picture(PIL.Image.radial_gradient("L").resize((60, 60)).convert("RGB"), kind)


def drawn_on(image, strokes):
    picture = image.open()
    for x, y, colour in strokes:
        picture.paste(colour, (x, y, x + 3, y + 3))
    return image.patched(picture).made_from(image, strokes)


@settings(max_examples=40)
@given(st.sampled_from(["png", "jpeg"]), STROKES, STROKES)
def test_patches_on_patches_give_back_the_bytes_that_were_sent(tmp_path_factory, kind, first, second):
    folder = tmp_path_factory.mktemp("run")
    images = [base(kind), once := drawn_on(base(kind), first), drawn_on(once, second)]
    for image in images:
        save_image(folder, image)
    assert [(folder / "images" / image.name).exists() for image in images] == [True, False, False]
    assert [read_stored(folder / "images" / image.name).data for image in images] == [
        each.data for each in images
    ]


def test_the_faintest_change_is_kept(tmp_path):
    image = base("png")
    red, green, blue = image.open().getpixel((9, 9))
    changed = drawn_on(image, [(9, 9, (red, green, blue - 1))])
    for each in (image, changed):
        save_image(tmp_path, each)
    assert read_stored(tmp_path / "images" / changed.name).open().getpixel((9, 9)) == (red, green, blue - 1)


def test_one_is_stored_whole_if_its_base_is_not_there_or_all_of_it_changed(tmp_path):
    image = base("png")
    orphan, covered = (
        drawn_on(image, [(1, 1, (255, 0, 0))]),
        image.patched(PIL.Image.new("RGB", (60, 60), "red")),
    )
    for each in (orphan, image, covered):
        save_image(tmp_path, each)
        assert (tmp_path / "images" / each.name).read_bytes() == each.data


def test_a_damaged_patch_is_named(tmp_path):
    image = base("png")
    changed = drawn_on(image, [(1, 1, (255, 0, 0))])
    for each in (image, changed):
        save_image(tmp_path, each)
    path = tmp_path / "images" / changed.name
    on_itself = changed.patched(changed.open()).patch.png
    leaving = image.named("../run.db").patched(image.open()).patch.png
    for content in (b"", image.data, changed.patch.png[:-30], on_itself, leaving):
        patch_file(path).write_bytes(content)
        with pytest.raises(InputError, match=r"patch\.png: is damaged"):
            read_stored(path)
