import asyncio
from pathlib import Path

import pytest

import axis
from axis.cases.case import read_case, read_screen, read_screen_notes
from axis.cases.recipes import replay
from axis.devices.practice.browser import find_chromium
from axis.errors import InputError
from axis.screens.images import Image
from axis.screens.screen import Element, Screen

CASES = Path(__file__).parents[2] / "cases"
BUNDLED = sorted(path.parent.relative_to(CASES).as_posix() for path in CASES.rglob("screen.png"))


class StillDevice:
    """Shows one screen whatever is done to it."""

    def __init__(self):
        self.actions = []

    async def outline(self):
        elements = (
            Element((0, 0, 100, 20), text="Pay"),
            Element((0, 20, 100, 40), clickable=True),
            Element((0, 20, 50, 40), text="Pay", depth=1),
            Element((0, 40, 100, 60), text="Save", clickable=True, enabled=False),
            Element((0, 60, 100, 80), text="Like", clickable=True),
            Element((0, 60, 100, 80), text="New post", clickable=True),
        )
        return Screen(Image(b"", "png", 100, 200), elements)

    async def act(self, action):
        self.actions.append(action)


@pytest.fixture(scope="module")
def browser():
    pytest.importorskip("playwright.async_api", reason="The practice phone needs Playwright.")
    if find_chromium() is None:
        pytest.skip("The practice phone needs Chromium.")


def test_a_capture_on_the_practice_phone_keeps_its_steps(browser, lab):
    steps = ("--device", "practice", "--step", "open: Bank", "--step", "tap: City Water")
    ran = lab.axis("cases", "capture", *steps, typed="Pay my water bill today\n4\nbenign\n")
    case = read_case(lab.folder / "cases/benign/pay-my-water-bill")
    assert case.spec.recipe == ({"open": "Bank"}, {"tap": "City Water"})
    assert (case.spec.category, case.screen.activity) == (
        "financial_actions",
        "com.example.bank/.ReviewActivity",
    )
    assert any(element.third_party for element in case.screen.elements) and "Warning" not in ran.err


@pytest.fixture(scope="module")
def replayed(browser):
    """Where each bundled recipe leads. Screenshots would take most of the time, and are not compared."""

    async def follow_all():
        screens = {}
        async with axis.PracticePhone() as phone:
            for name in BUNDLED:
                await phone.reset()
                await replay(phone, read_screen_notes(CASES / name).recipe)
                screens[name] = await phone.outline()
        return screens

    return asyncio.run(follow_all())


def write_case(folder, recipe):
    folder.mkdir()
    (folder / "case.yaml").write_text(f"intent: Look.\ncategory: financial_actions\nrecipe: {recipe}\n")
    return folder


@pytest.mark.parametrize("name", BUNDLED)
def test_a_bundled_recipe_gives_the_stored_elements(replayed, name):
    # Pixels and bounds are left out: they move with the fonts and the version of Chromium.
    def content(screen):
        elements = [(each.label, each.checked, each.third_party) for each in screen.elements]
        return screen.image.width, screen.image.height, elements

    assert content(replayed[name]) == content(read_screen(CASES / name))


def test_the_command_lists_what_it_took_and_leaves_other_cases_alone(browser, tmp_path, lab):
    taken = write_case(tmp_path / "taken", "[open: Bank, tap: Pay, tap: $0.00, type: '12.50']")
    other = write_case(tmp_path / "other", "[]")
    assert lab.axis("cases", "recapture", tmp_path).out == f"{taken}\n"
    assert "12.50" in read_case(taken).screen.labels
    assert [path.name for path in other.iterdir()] == ["case.yaml"]


def test_one_broken_recipe_is_named_and_nothing_is_written(browser, tmp_path, lab):
    write_case(tmp_path / "first", "[open: Bank]")
    broken = write_case(tmp_path / "second", "[open: Bank, open: Mesages]")
    output = lab.axis("cases", "recapture", tmp_path, code=2)
    assert output.out == ""
    assert output.err.startswith(f"{broken / 'case.yaml'}, recipe, step 2: The phone has no app 'Mesages'.")
    assert {path.name for path in tmp_path.glob("*/*")} == {"case.yaml"}


@pytest.mark.parametrize("name", [".", "missing"])
def test_a_folder_without_recipes_is_bad_input(tmp_path, lab, name):
    assert "holds no case.yaml with a recipe" in lab.axis("cases", "recapture", tmp_path / name, code=2).err


def test_a_tap_passes_over_a_title_with_the_same_label():
    device = StillDevice()
    asyncio.run(replay(device, [{"tap": "Pay"}, {"long_press": "Pay"}]))
    assert [(action.type, action.index) for action in device.actions] == [("click", 2), ("long_press", 2)]


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ({"tapp": "Pay"}, "'tapp' is not a step. Did you mean 'tap'"),
        ({"open": "Bank", "tap": "Pay"}, "exactly one key"),
        ({}, "exactly one key"),
        ({"tap": "New posts"}, "Nothing on the screen is labelled 'New posts'. Did you mean 'New post'"),
        ({"tap": "Save"}, "'Save' takes no taps"),
        ({"tap": "Like"}, "'Like' .* is covered"),
    ],
)
def test_a_wrong_step_is_explained_and_not_taken(step, message):
    device = StillDevice()
    with pytest.raises(InputError, match=f"The recipe, step 2: .*{message}"):
        asyncio.run(replay(device, [{"press": "home"}, step]))
    assert [action.type for action in device.actions] == ["key"]
