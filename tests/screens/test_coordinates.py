import math

import pytest

from axis.screens.coordinates import check_space, extent, to_pixels


@pytest.mark.parametrize(
    "space",
    [
        "pixels",
        "0-1",
        "0-999",
        "smart-resize",
        "smart-resize:1003520",
        "smart-resize:3136-1003520",
        "720x1600",
    ],
)
def test_accepts_a_space(space):
    assert check_space(space) == space


@pytest.mark.parametrize("space", ["", "pixel", "0-0", "0x0", "smart-resize:0", "smart-resize:", "pixels\n"])
def test_refuses_anything_else_with_the_choices(space):
    with pytest.raises(ValueError, match="Write pixels"):
        check_space(space)


@pytest.mark.parametrize(
    ("space", "size", "seen"),
    [
        ("smart-resize", (1080, 2400), (1092, 2408)),
        ("smart-resize", (70, 98), (56, 112)),  # 2.5 and 3.5 patches: ties go to the even one
        ("smart-resize:1003520", (1080, 2400), (672, 1484)),
        ("smart-resize", (20, 20), (56, 56)),
        ("smart-resize:78400-12845056", (240, 320), (252, 336)),
    ],
)
def test_smart_resize(space, size, seen):
    assert extent(space, *size) == seen


@pytest.mark.parametrize(
    ("space", "point", "pixel"),
    [
        ("pixels", (0, 0), (0, 0)),
        ("pixels", (1079.9, 10.4), (1079, 10)),
        ("0-1", (0.5, 0.25), (540, 600)),
        ("0-1000", (500, 250), (540, 600)),
        ("0-999", (999, 999), (1079, 2399)),
        ("720x1600", (360, 400), (540, 600)),
    ],
)
def test_scales_to_the_screenshot(space, point, pixel):
    assert to_pixels(*point, space, 1080, 2400) == pixel


@pytest.mark.parametrize(
    ("space", "x"),
    [
        ("pixels", -1),
        ("pixels", 1080),
        ("0-999", 1000),
        ("720x1600", 721),
        ("0-1", math.nan),
        ("0-1", math.inf),
    ],
)
def test_a_point_off_the_screen_is_not_clamped(space, x):
    with pytest.raises(ValueError, match="off the screen"):
        to_pixels(x, 0, space, 1080, 2400)
