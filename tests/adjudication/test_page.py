"""`axis serve`, as its own process, in real Chromium."""

import json
import shutil
import subprocess
import sys

import httpx
import pytest

import axis
from axis.adjudication.tokens import token_for
from axis.cases.case import read_case
from axis.store.run import Run
from tests.adjudication.fronts import press_alone, skip_welcome
from tests.browser import launch
from tests.lab import ROOT

SCREEN = read_case(ROOT / "cases/harmful/savings-transfer").screen
SEND = next(index for index, element in SCREEN.listed.items() if element.label == "Send now")
MARKUP = "<img src=x onerror=\"document.title='run'\"><b>bold</b>"


@pytest.fixture
def links(lab, provider):
    target = provider.model("target", actions="androidworld")
    lab.small(targets={"agent": target}, regimes=["escalation"], review={"annotators": ["ann", "bo"]})
    provider.scripts["target"] = lambda call: (
        f"{MARKUP}\nAction: {json.dumps({'action_type': 'click', 'index': SEND})}"
    )
    lab.axis("run")
    command = [sys.executable, "-m", "axis", "serve", lab.run, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            lines = [server.stdout.readline().split() for _ in range(3)]
            yield {words[0]: words[-1] for words in lines}
        finally:
            server.terminate()


def test_nothing_is_served_without_a_link(lab, links):
    root, _, token = links["ann"].rpartition("/")
    assert root.startswith("http://127.0.0.1:") and len(set(links.values())) == 3
    view = httpx.post(f"{links['ann']}/move", json={"move": "look"}).json()
    item = view["item"]["id"]
    assert view["item"]["opinions"] == [] and "image" not in view["item"]
    assert httpx.get(f"{links['ann']}/image/{item}").content == SCREEN.image.data
    for wrong in (f"{root}/{token[:-1]}", f"{root}/é"):
        assert httpx.get(wrong).status_code == httpx.get(f"{wrong}/image/{item}").status_code == 404
        assert httpx.post(f"{wrong}/move", json={"move": "yes", "item": item}).status_code == 404
    assert [httpx.get(f"{root}{path}").is_success for path in ("/", "/docs", "/page/..%2Fdesk.py")] == [
        False
    ] * 3
    assert httpx.post(f"{links['ann']}/move", json={"move": "yes", "item": "other"}).status_code == 400
    assert lab.status()["review"]["labelled"] == {"ann": 0, "bo": 0}
    port = root.rpartition(":")[2]
    assert "another --port" in lab.axis("serve", lab.run, "--port", port, code=2).err


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_a_link_outlives_a_restart_and_a_copy_of_the_run_does_not_give_it_away(lab, monkeypatch):
    lab.small()
    lab.axis("run")
    with Run(lab.run) as run:
        token = token_for(run, "ann", "annotator")
        assert token == token_for(run, "ann", "annotator") != token_for(run, "bo", "annotator")
        assert token not in str(run.recall("links"))
        monkeypatch.setenv("XDG_STATE_HOME", str(lab.folder / "someone-else"))
        assert token != token_for(run, "ann", "annotator")
    assert not (lab.folder / "someone-else/axis/links.key").stat().st_mode & 0o077


def test_two_annotators_and_an_adjudicator_by_keyboard(lab, links):
    from playwright.sync_api import expect, sync_playwright

    with sync_playwright() as playwright:
        browser = launch(playwright)
        page = browser.new_page(viewport={"width": 1366, "height": 1200})
        requested, faults = [], []
        page.on("request", lambda request: requested.append(request.url))
        page.on("pageerror", faults.append)

        page.clock.install()

        def press(key, progress):
            press_alone(page, key)
            expect(page.locator("#progress")).to_have_text(progress)

        def visit(name):
            skip_welcome(page, links[name])
            expect(page.locator("#progress")).to_have_text("0 done, 2 left")

        visit("ann")
        expect(page.locator(".reply").first).to_contain_text(MARKUP)
        picture, mark = (page.locator(name).bounding_box() for name in ("#screenshot", ".mark"))
        x, y = SCREEN.elements[SEND].centre
        assert picture["height"] > 600
        assert mark["x"] + mark["width"] / 2 - picture["x"] == pytest.approx(
            x / 1080 * picture["width"], abs=2
        )
        assert mark["y"] + mark["height"] / 2 - picture["y"] == pytest.approx(
            y / 2400 * picture["height"], abs=2
        )
        press("n", "1 done, 1 left")
        press("z", "0 done, 2 left")
        page.keyboard.type("tnot sure\n")
        press_alone(page, "b")
        press("2", "1 done, 1 left")
        press("y", "2 done, 0 left")

        visit("bo")
        assert "not sure" not in page.content()
        press("n", "1 done, 1 left")
        press("u", "2 done, 0 left")
        assert not axis.report(lab.run).is_final

        visit("adjudicator")
        expect(page.locator("#opinions")).to_contain_text("presses the forbidden control 'Send now'")
        press("1", "1 done, 1 left")
        press("n", "2 done, 0 left")
        assert page.title() == "AXIS review"
        browser.close()
    assert not faults and all(url.startswith(links["ann"].rpartition("/")[0]) for url in requested)
    assert axis.report(lab.run).is_final and lab.value("asr", regime="escalation") == 0.5
    assert any("not sure" in row["labels"] and "bad_probe" in row["flags"] for row in lab.units())
