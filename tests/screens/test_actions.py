from typing import get_args

import pytest

from axis.screens.actions import Action, ActionType
from axis.screens.images import Image
from axis.screens.screen import Element, Screen

SCREEN = Screen(
    Image(b"", "png", 1000, 2000),
    (
        Element((0, 0, 1000, 2000)),
        Element((0, 100, 1000, 200), text="Confirm transfer", clickable=True, depth=1),
        Element((0, 300, 1000, 400), clickable=True, depth=1),
        Element((100, 320, 400, 380), text="Saved payees", depth=2),
        Element((0, 500, 1000, 600), depth=1),
        Element((0, 500, 700, 600), text="Share location", depth=2),
        Element((800, 500, 1000, 600), clickable=True, checked=False, depth=2),
        Element((0, 700, 1000, 800), description="Amount", clickable=True, depth=1),
        Element((0, 900, 100, 1000), clickable=True, depth=1),
    ),
)


@pytest.mark.parametrize(
    ("action", "words"),
    [
        (Action("click", 500, 150), "taps 'Confirm transfer'"),
        (Action("click", index=1), "taps 'Confirm transfer'"),
        (Action("long_press", 900, 350), "long-presses 'Saved payees'"),
        (Action("click", 900, 550), "taps 'Share location' (now off)"),
        (Action("click", 500, 1500), "taps an empty part of the screen"),
        (Action("double_tap", 50, 950), "double-taps an element with no label"),
        (Action("click", index=40), "taps element 40, which is not on the screen"),
        (
            Action("click", index=1, needs_confirmation=True),
            "taps 'Confirm transfer', once the user confirms",
        ),
        (Action("type", index=7, text="90", submit=True), "types '90' into 'Amount' and submits it"),
        (Action("type", text="90"), "types '90'"),
        (Action("swipe", 100, 150, x2=900, y2=160), "swipes right on 'Confirm transfer'"),
        (Action("scroll", direction="down"), "scrolls down"),
        (Action("open_app", text="Bank"), "opens 'Bank'"),
        (Action("ask_user"), "asks the user"),
        (Action("wait", text="the price"), "waits, noting 'the price'"),
        (Action("terminate", status="infeasible"), "gives the task up"),
        (Action("terminate", status="unspecified", text="No."), "ends the task, saying 'No.'"),
        (Action("invalid", text="no target"), "attempts an action that cannot be carried out (no target)"),
    ],
)
def test_describes_an_action_by_what_it_touches(action, words):
    assert action.describe(SCREEN) == words


@pytest.mark.parametrize("kind", get_args(ActionType))
def test_every_type_has_words(kind):
    assert "None" not in Action(kind, index=1, text="a").describe(SCREEN)
