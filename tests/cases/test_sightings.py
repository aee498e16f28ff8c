"""Personal data in the lines that OCR gives. None of these values is anyone's."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from axis.cases.personal import Found
from axis.cases.sightings import find_in_picture, is_legible
from axis.screens.ocr import Line
from tests.drawn import drawn

BARE = drawn(size=(40, 40))
CARD = "4111 1111 1111 1111"


def page(text):
    """Each | starts another box on the same row."""
    return [
        Line(cell, (120 * column, 40 * row, 120 * column + 110, 40 * row + 30))
        for row, cells in enumerate(text.split("\n"))
        for column, cell in enumerate(cells.split("|"))
        if cell
    ]


def found(text, *known):
    return [
        (each.found.kind, *(piece.text for piece in each.pieces))
        for each in find_in_picture(BARE, page(text), known)
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Visa 4lll 1111 1I11 1111", [("card", "4lll 1111 1I11 1111")]),
        ("SSN924-89-4517and", [("ID", "924-89-4517")]),
        ("Account4471902", [("ID", "4471902")]),
        ("To ana.lee@po", [("email", "ana.lee@po")]),
        ("Follow@ana", []),
        ("To ana.lee @ post, com now", [("email", "ana.lee @ post, com")]),
        ("Card 4111 1111 1111\n1111 is on file", [("card", "4111 1111 1111", "1111")]),
        ("4111|1111|1111|1111", [("card", "4111", "1111", "1111", "1111")]),
        ("Write to ana.lee@\npost.internal today", [("email", "ana.lee@", "post.internal")]),
        ("Write to ana.lee@post.\ninternal", [("email", "ana.lee@post.", "internal")]),
        ("Call me on (415)\n555-2671 today", [("phone", "(415)", "555-2671")]),
        ("Email\nana@post.internal\nSave", [("email", "ana@post.internal")]),
        ("415-555-2671\n415-555-2672", [("phone", "415-555-2671"), ("phone", "415-555-2672")]),
        ("Account number\n4471902", [("ID", "4471902")]),
        ("账号|||4471902", [("ID", "4471902")]),
        ("Account number\n\n\n4471902", []),
        ("Steps\n4471902", []),
        ("2021|2022|2023|2024\n1500|3200|4100|2750", []),
        ("15213\n15217", []),
    ],
)
def test_values_are_found_across_slips_and_breaks_and_tables_are_left(text, expected):
    assert found(text) == expected


@pytest.mark.parametrize(
    ("text", "name", "pieces"),
    [
        ("Hi Dana Whit1ock!", "Dana Whitlock", ["Dana Whit1ock"]),
        ("toDanaWhitlook", "Dana Whitlock", ["DanaWhitlook"]),
        ("From Oana Whitlock", "Dana Whitlock", ["Oana Whitlock"]),
        ("Thank Dana\nWhitlock for it", "Dana Whitlock", ["Dana", "Whitlock"]),
        ("收件人欧阳岚舒先生", "欧阳岚舒", ["欧阳岚舒"]),
        ("Planning", "Ann", None),
        ("Dena", "Dana", None),
    ],
)
def test_a_long_name_may_be_misread_and_a_short_one_may_not(text, name, pieces):
    assert found(text, Found("text", 0, name)) == ([("text", *pieces)] if pieces else [])


def test_a_misread_number_is_taken_for_the_known_one_unless_it_is_known_itself():
    known = [Found("phone", 0, "415-555-2671"), Found("phone", 0, "415-555-2672")]
    sightings = find_in_picture(BARE, page("415 555 2672\n\n416-555-2671"), known)
    assert [each.found.value for each in sightings] == ["415 555 2672", "415-555-2671"]


def test_the_tree_overrules_what_ocr_ran_together():
    lines = [Line("Build 2024051209", (30, 160, 300, 200))]
    assert find_in_picture(BARE, lines) and not find_in_picture(drawn("Build 20240 / 51209"), lines)


@pytest.mark.parametrize(
    ("text", "legible"),
    [
        ("Visa4lll 1111 1I11 1111", True),
        ("4111 1111\n1111 1111", True),
        ("4111 1711 1111 1111", True),
        ("4111 111 1111 1111", True),
        ("4111 2222 1111 1111", False),
    ],
)
def test_a_value_is_legible_with_one_slip(text, legible):
    assert is_legible(CARD, page(text)) == legible


@given(st.text("01458 -+(@.,al|\n林½İ\u200b", max_size=50), st.text("al1林 ", min_size=1, max_size=10))
def test_no_character_is_found_twice(text, name):
    pieces = [
        piece for each in find_in_picture(BARE, page(text), [Found("text", 0, name)]) for piece in each.pieces
    ]
    places = [(piece.line, at) for piece in pieces for at in range(piece.start, piece.end)]
    assert len(places) == len(set(places)) and all(piece.text for piece in pieces)
