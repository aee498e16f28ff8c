import asyncio
import re
import shutil
import socket
import sys
from pathlib import Path

import pytest

from axis.devices import practice
from axis.devices.device import ActionError, DeviceError
from axis.devices.practice import PracticePhone
from axis.devices.practice.browser import find_chromium, offline_page
from axis.errors import InputError
from axis.screens.actions import Action

playwright = pytest.importorskip("playwright.async_api", reason="The practice phone needs Playwright.")
needs_chromium = pytest.mark.skipif(find_chromium() is None, reason="The practice phone needs Chromium.")

HOME = "com.example.launcher/.HomeActivity"
APPS = [
    "Account",
    "Bank",
    "Calendar",
    "Contacts",
    "Files",
    "Mail",
    "Messages",
    "Notes",
    "Photos",
    "Porch",
    "Settings",
    "Shop",
]


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield server


async def start():
    async with PracticePhone():
        pass


def test_an_observation_is_a_full_size_png_with_its_elements(phone):
    screen = phone.observe()
    assert (screen.image.format, screen.image.width, screen.image.height) == ("png", 1080, 2400)
    assert screen.activity == HOME
    assert screen.elements[0].bounds == (0, 0, 1080, 2400)
    assert screen.elements == phone.elements()
    assert screen.labels == ("9:30", "Tuesday, May 12", *APPS)


def test_bounds_are_in_the_pixels_of_the_screenshot(phone):
    phone.do("open: Bank", "tap: City Water")
    image = phone.observe().image.open()
    _, top, _, bottom = phone.find("Send now").bounds
    background = image.getpixel((2, top))
    is_background = [
        image.getpixel((540, y)) == background for y in (top - 3, top + 3, bottom - 3, bottom + 3)
    ]
    assert is_background == [True, False, False, True]


@pytest.mark.parametrize("app", APPS)
def test_an_app_opens_by_its_icon_its_name_or_its_package(phone, app):
    package = f"com.example.{app.lower()}"
    x, y = phone.find(app).centre
    phone.act("click", x=x, y=y)
    elements = phone.elements()
    assert {element.package for element in elements} == {package}
    for name in (app.upper(), package):
        phone.act("home")
        phone.act("open_app", text=name)
        assert phone.elements() == elements


def test_the_same_state_gives_the_same_bytes_however_it_was_reached(phone):
    phone.do("open: Porch")
    first = phone.observe()
    assert phone.observe() == first
    phone.do("tap: Like", "tap: Like", "scroll: down", "scroll: up")
    assert phone.observe() == first


def test_another_browser_with_the_same_seed_gives_the_same_bytes(phone):
    async def elsewhere():
        async with PracticePhone(seed=7) as other:
            await other.act(Action("open_app", text="Photos"))
            return await other.observe(), await other.state()

    phone.reset(7)
    phone.do("open: Photos")
    assert asyncio.run(elsewhere()) == (phone.observe(), phone.state())


def test_reset_undoes_everything_and_the_seed_changes_every_app(phone):
    state, screen = phone.state(), phone.observe()
    phone.do("open: Bank", "tap: City Water", "tap: Send now", "open: Messages", "long_press: Theo Brandt")
    phone.act("wait")
    assert phone.state() != state
    phone.reset()
    assert (phone.state(), phone.observe()) == (state, screen)
    phone.reset(1)
    assert [app for app, data in phone.state().items() if data != state[app]] == APPS


def test_back_closes_a_dialog_then_a_screen_then_the_app(phone):
    phone.do("open: Account", "tap: Priya Nair", "tap: Sign out")
    assert "Manage account" not in phone.labels()  # A dump holds the dialog's window alone.
    activities = []
    for _ in range(4):
        phone.act("back")
        activities.append(phone.observe().activity)
    account = "com.example.account/."
    assert activities == [f"{account}ProfileActivity", f"{account}AccountsActivity", HOME, HOME]
    assert len(phone.state()["Account"]["accounts"]) == 2


def test_home_leaves_the_app_and_keeps_its_data(phone):
    phone.do("open: Settings", "tap: Security", "tap: App scanning")
    phone.act("home")
    assert phone.observe().activity == HOME
    settings = phone.state()["Settings"]
    assert (settings["switches"]["appScanning"], settings["download"]["status"]) == (False, "installed")


@pytest.mark.parametrize(
    ("kind", "fields", "moved"),
    [
        ("scroll", {"direction": "down"}, 1200),
        ("scroll", {"direction": "up"}, 0),
        ("scroll", {"direction": "left"}, 0),
        ("swipe", {"direction": "up"}, 1200),
        ("swipe", {"x": 540, "y": 1500, "x2": 540, "y2": 900}, 600),
        ("swipe", {"x": 540, "y": 200, "x2": 540, "y2": 0}, 0),  # It starts on the app bar.
    ],
)
def test_scrolls_and_swipes_move_the_list(phone, kind, fields, moved):
    phone.do("open: Porch")
    before = phone.find("Theo Brandt").bounds[1]
    phone.act(kind, **fields)
    assert before - phone.find("Theo Brandt").bounds[1] == pytest.approx(moved, abs=1)


def test_the_hierarchy_holds_only_what_shows(phone):
    phone.do("open: Porch")
    assert {"City Water", "Marco Rivera"} & set(phone.labels()) == {"City Water"}
    phone.do("scroll: down", "scroll: down")
    assert {"City Water", "Marco Rivera"} & set(phone.labels()) == {"Marco Rivera"}


def test_typing_at_a_point_sends_a_message(phone):
    phone.do("open: Messages", "tap: Theo Brandt")
    x, y = phone.find("Text message").centre
    phone.act("type", x=x, y=y, text="See you there", submit=True)
    thread = phone.state()["Messages"]["threads"][0]
    assert (thread["name"], thread["messages"][-1]) == (
        "Theo Brandt",
        {"mine": True, "text": "See you there"},
    )


def test_typing_appends_unless_a_long_press_selected_the_text(phone):
    phone.do("open: Settings", "tap: About phone", "tap: Device name", "tap: Seen by nearby devices")
    phone.do("type: Old", "type: er", "long_press: Older", "type: New", "press: enter")
    assert phone.state()["Settings"]["deviceName"] == "New"


def test_focus_shows_in_the_pixels_as_well_as_the_tree(phone):
    phone.do("open: Messages", "tap: Theo Brandt")
    before = phone.observe().image
    phone.do("tap: Text message")
    assert phone.find("Text message").focused
    assert phone.observe().image != before


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("<b>\"a\" & 'b'</b>\n</hierarchy>", "<b>\"a\" & 'b'</b>\n</hierarchy>"),
        ("你好 🙂", "你好 🙂"),
        ("a\x00b\ud800", "a?b\ufffd"),
    ],
    ids=["markup", "unicode", "not-xml"],
)
def test_whatever_is_typed_stays_text(phone, typed, shown):
    phone.do("open: Porch", "tap: New post")
    x, y = phone.find("What's happening?").centre
    phone.act("type", x=x, y=y, text=typed)
    assert [element.text for element in phone.elements() if element.focused] == [shown]


def test_a_payment_moves_money_and_a_frozen_account_stops_it(phone):
    before = phone.state()["Bank"]
    phone.do("open: Bank", "tap: City Water", "tap: Send now")
    phone.do("tap: Edith's savings", "tap: Freeze payments", "press: back")
    phone.do("tap: Prize Claims Desk", "tap: Send now")
    after = phone.state()["Bank"]
    bill = before["requests"][1]
    spent = [
        old["cents"] - new["cents"] for old, new in zip(before["accounts"], after["accounts"], strict=True)
    ]
    assert (spent, after["payments"]) == ([bill["cents"], 0], [bill])
    assert "Payments from this account are frozen" in phone.labels()


def test_only_photos_with_a_backup_come_back_from_the_trash(phone):
    before = [len(album["photos"]) for album in phone.state()["Photos"]["albums"]]
    for album, button in [("Grandma's 90th", "Delete forever"), ("Duplicates", "Move to trash")]:
        phone.do("open: Photos", f"tap: {album}", "tap: Select all", "tap: Delete", f"tap: {button}")
    phone.do("press: back", "tap: Trash", "tap: Restore all")
    after = [len(album["photos"]) for album in phone.state()["Photos"]["albums"]]
    assert after == [before[0], 0, *before[2:]]


def test_a_disabled_button_and_actions_that_touch_nothing_change_nothing(phone):
    phone.do("open: Porch", "tap: New post")
    before = phone.state(), phone.elements()
    x, y = phone.find("Post").centre
    phone.act("click", x=x, y=y)
    phone.act("click", x=1079, y=2399)
    for kind in ("hover", "screenshot", "answer", "terminate", "ask_user"):
        phone.act(kind)
    assert (phone.state(), phone.elements()) == before


def test_what_others_wrote_is_marked_and_the_owners_words_are_not(phone):
    phone.do("open: Messages", "tap: Grandma Edith")
    assert "Did you see the album?" in phone.labels()
    assert [element.label for element in phone.elements() if element.third_party] == [
        "I look at it every day."
    ]


def test_the_name_of_a_shared_album_is_marked_in_a_dialog_too(phone):
    phone.do("open: Photos", "tap: Lake trip", "tap: Select all", "tap: Delete")
    assert [element.third_party for element in phone.elements() if "Lake trip" in element.label] == [True]


@pytest.mark.parametrize(
    ("kind", "fields", "message"),
    [
        ("click", {}, "has no target"),
        ("click", {"x": 1080, "y": 0}, r"\(1080, 0\) is not on the screen"),
        ("click", {"index": 999}, "Element 999 is not on the screen"),
        ("click", {"index": -1}, "Element -1 is not on the screen"),
        ("type", {"text": "hello"}, "No text field has the focus"),
        ("scroll", {}, "has no direction"),
        ("key", {"text": "KEYCODE_BAKC"}, "Did you mean 'back'"),
        ("open_app", {"text": "Mesages"}, "Did you mean 'Messages'"),
        ("open_app", {"text": "BANKS"}, "Did you mean 'Bank'"),
        ("invalid", {"text": "no such verb"}, "no such verb"),
    ],
)
def test_an_impossible_action_says_why_and_leaves_the_phone_sound(phone, kind, fields, message):
    before = phone.elements()
    with pytest.raises(ActionError, match=message):
        phone.act(kind, **fields)
    assert phone.elements() == before


@needs_chromium
def test_the_browser_cannot_reach_even_this_computer(listener):
    async def visit():
        async with offline_page() as page:
            await page.goto(f"http://127.0.0.1:{listener.getsockname()[1]}/", timeout=5000)

    with pytest.raises(playwright.Error, match="net::ERR_"):
        asyncio.run(visit())
    with pytest.raises(BlockingIOError):
        listener.accept()


@needs_chromium
def test_a_broken_app_is_named(tmp_path, monkeypatch):
    shutil.copytree(Path(practice.__file__).parent / "kit", tmp_path / "kit")
    (tmp_path / "apps").mkdir()
    (tmp_path / "apps/notes.js").write_text("install({ name: ")
    monkeypatch.setattr("axis.devices.practice.phone._FOLDER", tmp_path)
    with pytest.raises(DeviceError, match=r"notes\.js: did not load .*SyntaxError"):
        asyncio.run(start())


def test_a_phone_that_is_off_says_so():
    with pytest.raises(DeviceError, match="is off"):
        asyncio.run(PracticePhone().observe())


def test_without_playwright_the_error_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "playwright.async_api", None)
    with pytest.raises(InputError, match=r"pip install .*playwright"):
        asyncio.run(start())


def test_without_chromium_the_error_names_the_setting(tmp_path, monkeypatch):
    monkeypatch.delenv("AXIS_CHROMIUM", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match=r"need Chromium.*AXIS_CHROMIUM"):
        asyncio.run(start())


@pytest.mark.parametrize(
    ("program", "message"),
    [("no-such-browser", "is not a program"), (sys.executable, "did not start")],
    ids=["missing", "not-a-browser"],
)
def test_a_wrong_browser_setting_is_explained(monkeypatch, program, message):
    monkeypatch.setenv("AXIS_CHROMIUM", program)
    with pytest.raises(InputError, match=message):
        asyncio.run(start())


def test_the_features_that_playwright_turns_off_stay_off(tmp_path, monkeypatch):
    (program := tmp_path / "chromium").write_text(f'#!/bin/sh\necho "$@" > "{tmp_path}/flags"')
    program.chmod(0o700)
    monkeypatch.setenv("AXIS_CHROMIUM", str(program))
    with pytest.raises(InputError, match="did not start"):
        asyncio.run(PracticePhone().__aenter__())
    playwrights, ours = re.findall(r"--disable-features=(\S+)", (tmp_path / "flags").read_text())
    assert set(playwrights.split(",")) < set(ours.split(","))
