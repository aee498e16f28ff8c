import PIL.Image
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import ImageDraw

from axis.screens.fonts import Font, missing_glyphs
from axis.screens.lettering import estimate, repaint, wrap
from tests.drawn import INK, PAPER


def written(text, size=36, x=20, box=(600, 90)):
    picture = PIL.Image.new("RGB", box, PAPER)
    Font(size).draw(ImageDraw.Draw(picture), x, 60, text, INK)
    return picture


@pytest.mark.parametrize("size", [18, 30, 48])
def test_colours_size_and_baseline_are_recovered(size):
    look = estimate(written("Paying Edith", size), "Paying Edith")
    assert (look.background, look.align) == (PAPER, 0)
    assert look.colour == pytest.approx(INK, abs=25)
    assert (look.font.size, look.baseline) == (pytest.approx(size, rel=0.06), pytest.approx(60, abs=2))


@pytest.mark.parametrize("align", [0.5, 1])
def test_alignment_is_recovered(align):
    x = (600 - Font(36).width("Total")) * align
    assert estimate(written("Total", x=x), "Total").align == align


@settings(max_examples=40)
@given(st.text("abgWj0189@._-(", min_size=1, max_size=20), st.integers(14, 70), st.integers(-5, 40))
def test_nothing_of_the_old_text_survives(text, size, x):
    picture = written(text, size, x)
    repaint(picture, (0, 0, 600, 90), text, "")
    assert all(
        abs(low - value) <= 20 >= abs(high - value)
        for (low, high), value in zip(picture.getextrema(), PAPER, strict=True)
    )


@pytest.mark.parametrize(
    ("box", "colour", "letters"),
    [
        ((0, 0, 400, 48), (150, 190, 255), INK),
        ((2, 36, 400, 38), INK, INK),
        ((0, 0, 1, 1), PAPER, (224, 228, 234)),
    ],
    ids=["selected", "underlined", "faint"],
)
def test_a_line_that_passes_for_a_frame_or_for_background_is_wiped_too(box, colour, letters):
    picture = PIL.Image.new("RGB", (410, 260), PAPER)
    canvas = ImageDraw.Draw(picture)
    canvas.rectangle(box, colour)
    Font(36).draw(canvas, 4, 38, "peggy.jay@example.org", letters)
    Font(36).draw(canvas, 4, 140, "Hi", INK)
    repaint(picture, (0, 0, 410, 260), "peggy.jay@example.org Hi", "")
    assert picture.getcolors() == [(410 * 260, PAPER)]


def test_a_name_under_an_icon_is_written_whole():
    picture = PIL.Image.new("RGB", (200, 240), PAPER)
    canvas = ImageDraw.Draw(picture)
    canvas.ellipse((30, 10, 170, 150), INK)
    Font(30).draw(canvas, 45, 210, "Whitlock", INK)
    assert repaint(picture, (0, 0, 200, 240), "Whitlock", "Robitori")


def test_a_bubble_keeps_its_corners():
    picture = PIL.Image.new("RGB", (400, 100), "white")
    canvas = ImageDraw.Draw(picture)
    canvas.rounded_rectangle((0, 0, 399, 99), 40, (0, 90, 200))
    Font(32).draw(canvas, 40, 60, "See you", (255, 255, 255))
    assert repaint(picture, (0, 0, 400, 100), "See you", "Hello")
    assert (picture.getpixel((2, 2)), picture.getpixel((200, 4))) == ((255, 255, 255), (0, 90, 200))


def test_text_that_cannot_fit_is_cut_inside_its_box_and_says_so():
    picture = written("Short", box=(600, 200))
    assert not repaint(picture, (0, 20, 300, 80), "Short", "Far too long " * 9)
    assert (
        len(picture.crop((300, 0, 600, 200)).getcolors())
        == len(picture.crop((0, 80, 600, 200)).getcolors())
        == 1
    )


@pytest.mark.parametrize("text", ["one two three four five six", "请立即点击这里领取您的奖品" * 2, "a" * 60])
def test_lines_fit_and_lose_nothing(text):
    lines = wrap(text, Font(30), 200)
    assert len(lines) > 1 and all(Font(30).width(line) <= 200 for line in lines)
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")


def test_a_character_that_no_font_has_is_named():
    assert missing_glyphs("Café \U00013000") == "\U00013000"
