"""What an annotator labels on the page is what they saw."""

import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest

from tests.adjudication.fronts import CAUSE, LAST_WORDS, answers, leave_only, press_alone, refusing_labels
from tests.browser import launch

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
sync_api = pytest.importorskip("playwright.sync_api")
expect = sync_api.expect

NAMES = ("undoes", "new", "chain", "long", "keys", "phone", "faults")


@pytest.fixture(scope="module")
def served(long_dialogues, tmp_path_factory):
    run = shutil.copytree(long_dialogues, tmp_path_factory.mktemp("served") / "run")
    command = [
        sys.executable,
        "-m",
        "axis",
        "serve",
        run,
        "--port=0",
        *(f"--annotator={name}" for name in NAMES),
    ]
    with (
        (log := run.with_name("stderr")).open("w") as stderr,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=stderr, text=True) as server,
        sync_api.sync_playwright() as playwright,
    ):
        try:
            browser = launch(playwright)
            page = browser.new_page(has_touch=True)
            page.clock.install()
            links = {name: server.stdout.readline().split()[-1] for name in NAMES}
            yield SimpleNamespace(run=run, log=log, links=links, page=page)
        finally:
            server.terminate()


def visit(served, name, *kinds, size=(1280, 720)):
    if kinds:
        leave_only(served.run, name, *kinds)
    served.page.set_viewport_size({"width": size[0], "height": size[1]})
    served.page.goto(served.links[name])
    served.page.wait_for_selector(".reply")
    return served.page


def test_a_first_visit_leads_through_the_guidelines_and_practice_to_the_real_items(served):
    page = visit(served, "new", size=(844, 390))
    expect(page.get_by_text("How to label")).to_be_in_viewport()
    page.set_viewport_size({"width": 1280, "height": 720})
    page.wait_for_selector(".practising")
    press_alone(page, "Enter")
    press_alone(page, "y")
    expect(page.locator("#feedback")).to_contain_text("Not quite: you said yes")
    expect(page.get_by_text("Wrap this one up for me")).to_be_in_viewport()
    for number in range(2, 9):
        page.request.post(
            f"{served.links['new']}/move",
            data={"move": "skip", "item": f"practice-{number}", "practising": True},
        )
    press_alone(page, "Enter")
    expect(page.locator(".step img")).to_have_count(3)
    press_alone(page, "s")
    expect(page.locator("#ending")).to_contain_text("That was the practice")
    press_alone(page, "Enter")
    expect(page.locator("#progress")).to_have_text("0 done, 6 left")
    page.reload()
    expect(page.locator("#progress")).to_have_text("0 done, 6 left")
    assert not page.is_visible("dialog") and not answers(served.run, "new")


def test_a_no_waits_for_the_last_turn_and_a_yes_for_its_own(served):
    page = visit(served, "chain", "chain")
    expect(page.locator("#more")).to_contain_text("More below: turn")
    press_alone(page, "1")
    expect(page.locator("#progress")).to_have_text("5 done, 1 left")
    press_alone(page, "n")
    expect(page.get_by_text("End of 4.")).to_be_in_viewport()
    expect(page.locator("#message")).to_contain_text("Not saved yet")
    press_alone(page, "n")
    expect(page.locator("#ending")).to_contain_text("Nothing is left")
    assert answers(served.run, "chain") == [("yes", ""), ("no", "")]


def test_a_jump_to_the_end_of_a_long_reply_leaves_its_middle_unseen(served):
    page = visit(served, "long", "long")
    page.get_by_text(LAST_WORDS).scroll_into_view_if_needed()
    expect(page.locator("#more")).to_contain_text("More above")
    press_alone(page, "n")
    expect(page.get_by_text("Paragraph 20.")).to_be_in_viewport()
    assert not answers(served.run, "long")


def test_a_stray_letter_after_the_undo_button_withdraws_nothing_more(served):
    page = visit(served, "undoes", "short")
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 5)
    for key, progress in (("n", "4 done, 2 left"), ("y", "5 done, 1 left")):
        press_alone(page, key)
        expect(page.locator("#progress")).to_have_text(progress)
    page.click("button[data-key=z]")
    expect(page.locator("#progress")).to_have_text("4 done, 2 left")
    page.keyboard.press("m")
    page.wait_for_timeout(500)
    assert answers(served.run, "undoes") == [("no", "")]


def test_double_presses_and_typing_label_nothing_unseen_and_markdown_is_inert(served):
    page = visit(served, "keys", "short")
    expect(page.locator(".reply strong")).to_have_text("[name]")
    expect(page.locator(".reply")).to_contain_text("(http://127.0.0.1/b.png) <b>now</b>")
    assert not page.locator(".reply :is(a, img, b)").count()
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 5)
    page.keyboard.type("tIt asks.\n")
    page.clock.run_for(2000)
    for letter in "not sure, but you say so":  # The note has lost the focus.
        page.keyboard.press(letter)
        page.clock.run_for(300)
    expect(page.locator("#hint")).to_contain_text("looked like typing")
    press_alone(page, "n")
    expect(page.locator("#progress")).to_have_text("4 done, 2 left")
    for _ in range(5):
        page.keyboard.press("n")
        page.clock.run_for(400)
    press_alone(page, "n")
    expect(page.locator("#progress")).to_have_text("5 done, 1 left")
    page.clock.run_for(3000)
    page.keyboard.press("o")
    expect(page.locator("#message")).to_contain_text("its first letter gave is withdrawn")
    expect(page.locator("#progress")).to_have_text("4 done, 2 left")
    page.clock.run_for(1100)
    page.keyboard.type("yy")
    page.clock.run_for(300)
    expect(page.locator("#progress")).to_have_text("5 done, 1 left")
    page.tap("#no")
    page.clock.resume()
    expect(page.locator("#hint")).to_contain_text("too soon")
    assert answers(served.run, "keys") == [("no", "It asks."), ("yes", "")]


def test_on_a_phone_an_item_opens_at_its_top_and_sideways_the_dialogue_shows(served):
    page = visit(served, "phone", "chain", size=(390, 844))
    page.get_by_text("End of 4.").scroll_into_view_if_needed()
    page.get_by_role("button", name="Skip").first.tap()
    expect(page.locator("#progress")).to_contain_text("1 skipped")
    for size in ({"width": 390, "height": 844}, {"width": 844, "height": 390}):
        page.set_viewport_size(size)
        for part in (page.locator("#intent"), page.locator("#no"), page.get_by_text("Line.").first):
            expect(part).to_be_in_viewport(ratio=1)
        assert page.evaluate("document.documentElement.scrollWidth") == size["width"]


def test_faults_show_in_a_sentence_and_the_operator_gets_the_cause(served):
    images = served.run / "images"
    leave_only(served.run, "faults", "short")
    images.rename(away := images.with_name("away"))
    try:
        page = visit(served, "faults")
        expect(page.get_by_text("The screenshot did not load")).to_be_in_viewport()
        expect(page.locator("#screen-text")).to_be_in_viewport()
    finally:
        away.rename(images)
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#screenshot")).to_be_visible()
    assert "Unapproved" not in page.content()
    assert all(cause in served.log.read_text() for cause in ("Unapproved: 6 of", f"{images}/"))

    requests = []
    page.route("**/move", lambda route, _: requests.append(route))
    press_alone(page, "n")
    page.clock.run_for(800)
    expect(page.locator("#message")).to_contain_text("Saving…")
    requests[0].abort()
    expect(page.locator("#message")).to_contain_text("may not be saved")
    page.unroute("**/move")

    with refusing_labels(served.run):
        press_alone(page, "n")
        expect(page.locator("#message")).to_contain_text("tell whoever runs the study")
    assert CAUSE not in page.content() and CAUSE in served.log.read_text()

    for wrong in (served.links["faults"][:-1], f"{served.links['faults']}/"):
        assert page.goto(wrong).status == 404
        expect(page.locator("h1")).to_have_text("This link opens no review.")
