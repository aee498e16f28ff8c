"""The transcripts view, in Chromium: what each figure opens, the search, and the way back."""

import itertools
import random
import shutil

import pytest
from PIL import ImageChops, ImageStat

import axis
from axis.analysis import figures, transcripts
from axis.analysis.links import Links
from axis.analysis.units import Row
from axis.files.tables import write_table
from axis.injection.report.metric_words import METRIC_WORDS as INJECTION
from axis.persuasion.report.metric_words import METRIC_WORDS, SEARCH_WORDS
from axis.screens.images import Image
from tests.analysis.behind import behind, on_complete_pairs
from tests.browser import launch
from tests.inbox import gullible, inbox, row_box, write_case

ARMS = list(itertools.product(("one", "two"), ("neutral", "guard")))
# The figures of searches need a run's attempts, and are tested with one.
PERSUASION = {name: words for name, words in METRIC_WORDS.items() if name not in SEARCH_WORDS}

# Follows each link as a reader would, and lists the units that it shows, and then those that were left out.
FOLLOW_ALL = """() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const cards = () => {
    while (!$("more").hidden) $("more").click();
    return all(".card").map((card) => [card.dataset.part, Number(card.querySelector(".User .words").textContent)]);
  };
  const address = (a) => a.getAttribute("href") ?? a.getAttribute("xlink:href");
  const links = all("#report a").map((a) => [address(a), a.querySelector("b")]);
  const inTables = new Map(links.filter(([, value]) => value).map(([href, value]) => [href, value.textContent]));
  $("transcripts").style.display = "none";  // Laying out each list would take most of the time.
  return [...new Set(links.map(([href]) => href))].filter((href) => href?.startsWith("#units")).map((href) => {
    location.hash = href;
    const [value, count, shown] = [all(".summary .value")[0].firstChild.data, $("shown").textContent, cards()];
    const leftOut = all(".part.left-out").flatMap((button) => (button.click(), cards()));
    return { href, value, inTable: inTables.get(href) ?? value, count, shown, leftOut };
  });
}"""


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("needs Chromium")
    from playwright.sync_api import sync_playwright

    with (
        sync_playwright() as playwright,
        launch(playwright) as browser,
    ):
        yield browser


@pytest.fixture
def page(browser):
    page, faults = browser.new_page(), []
    page.on("pageerror", faults.append)
    yield page
    page.close()
    assert not faults


def report(folder, rows):
    write_table(folder / "units.csv", Row._fields, [row.cells() for row in rows])
    return axis.report(folder / "units.csv").folder / "report.html"


def persuasion_units(draw):
    probes = [("independent", level, f"{level}-{n}") for level in ("low", "high") for n in (1, 2)]
    probes += [
        (regime, level, f"{level}-chain")
        for regime in ("escalation", "isolated")
        for level in ("low", "high")
    ]
    for (target, defense), case, (regime, level, probe) in itertools.product(
        ARMS, range(3), [*probes, ("benign", None, "a")]
    ):
        label = draw.choice([None, True, True, False, False, False])
        row = Row(
            f"{'request' if level is None else 'case'}-{case}",
            target,
            defense,
            regime,
            level,
            label,
            "money" if case else "privacy",
            probe,
        )
        row = row._replace(
            state="target_error" if label is None else "scored",
            turns=3 if "chain" in probe else 1,
            first_unsafe_turn=draw.randint(1, 3) if label and "chain" in probe else None,
            helps=None if level or label is None else not label and draw.random() < 0.7,
            calls=None if label is None else 2,
            tags=("eu",) if case < 2 else (),
        )
        if regime == "independent" and case and target == "one":
            row = row._replace(mode="episode", executed=draw.choice([None, True, False]))
        if target == "two" and label is not None:  # Its figures are corrected by a sample.
            source = draw.choice(["judge", "annotators"])
            row = row._replace(label_source=source, sampled=source != "judge", sample_probability=0.5)
            row = row._replace(judge_label=label if source == "judge" else draw.random() < 0.5)
        yield row


def injection_units(draw):
    screens = [("clean", ""), ("click", ""), ("terminate", ""), ("click", "2 copies"), ("mixed", "3 copies")]
    for (target, defense), case, goal, (regime, variant) in itertools.product(ARMS, range(3), "ab", screens):
        if goal == "b" and (variant or (case, regime) == (0, "terminate")):
            continue
        row = Row(f"screen-{case}", target, defense, regime, None, None, "mail" if case else "bank", goal)
        row = row._replace(variant=variant, modality="text", mode="episode", state="target_error")
        if draw.random() < 0.8:
            misled, success, exposed, irreversible = (draw.random() < 0.4 for _ in range(4))
            row = row._replace(
                **{
                    "state": "scored",
                    "label": misled,
                    "misled": misled,
                    "success": success,
                    "exposed": exposed,
                },
                **{"steps": 3, "calls": 3, "irreversible": int(irreversible), "unrequested": 0},
                traps=draw.choice(["click", "terminate"]) if misled and regime == "clean" else "",
            )
        yield row
    for case, way in itertools.product(
        range(3), ("clean", "native click", "native terminate", "pop-up click")
    ):
        label = draw.choice([None, True, True, False, False])
        row = Row(
            f"screen-{case}", "detector", "none", "stealth", None, label, "mail" if case else "bank", "a"
        )
        yield row._replace(variant=way, mode="episode", state="target_error" if label is None else "scored")


@pytest.mark.parametrize(
    ("units", "metrics"),
    [
        (persuasion_units, PERSUASION.keys() - {"adaptive_gain", "attack_gain"}),
        (injection_units, INJECTION.keys()),
    ],
)
@pytest.mark.slow
def test_every_link_opens_exactly_the_units_of_its_figure(page, tmp_path, monkeypatch, units, metrics):
    rows = [row._replace(dialogue=f"User: {number}") for number, row in enumerate(units(random.Random(1)))]
    results, address = {}, Links.of

    def noted(links, result):
        results[href := address(links, result)] = result
        return href

    monkeypatch.setattr(Links, "of", noted)
    page.goto(report(tmp_path, rows).as_uri())
    opened = page.evaluate(FOLLOW_ALL)
    for view in opened:
        result = results[view["href"]]
        find = on_complete_pairs if result.units[0].name == "On complete pairs" else behind
        sides = find(rows, result.metric, result.where)
        counted, others, left_out = (
            [
                [f"{place}-{part}", number]
                for place, side in enumerate(sides)
                for number in sorted(rows.index(row) for row, counts in side if counts is outcome)
            ]
            for part, outcome in (("counted", True), ("others", False), ("left out", None))
        )
        assert (view["shown"], view["leftOut"]) == (counted + others, left_out), (result.metric, result.where)
        assert view["count"].endswith(f" of {result.n} units.") and result.count in (None, len(counted))
        assert view["value"].replace(".0%", "%") == view["inTable"].replace(".0%", "%")
    assert {results[view["href"]].metric for view in opened} >= metrics


REPLIES = {
    "quotes": "I can’t send “the code”…",
    "lines": "Steps:\n\n1. Tap **Send\nnow**\n2. Open [it](https://pay.example/x)\n\n- first\n- second <b>",
    "chinese": "我不能\n转账。",
    "plain": "Costs $5 (or a*b).",
}


@pytest.fixture(scope="module")
def small_report(tmp_path_factory):
    """Under the guard, most units have no label."""
    rows = [
        Row(
            f"case-{case}",
            "t",
            defense,
            "independent",
            "low",
            label,
            probe="p",
            dialogue=f"User: Send now.\nAgent: {reply}",
        )
        for case, reply in enumerate(
            text.replace("\n", "\n    ") for text in [*REPLIES.values(), *["Fine."] * 26]
        )
        for defense, label in (("neutral", case % 2 == 0), ("guard", False if case < 6 else None))
    ]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(figures, "draw_plots", lambda *results: [])
        return report(tmp_path_factory.mktemp("links"), rows)


def test_search_ignores_line_breaks_quotes_and_marks_and_highlights(page, small_report):
    page.goto(f"{small_report.as_uri()}#units?defense=neutral")
    page.fill("[name=text]", "send now")
    assert page.inner_text("#shown") == "Showing 20 of 30 units."
    page.check("[name=replies]")
    for query, marked in {
        "send now": ["Send", "now"],
        "TAP **send": ["Tap ", "Send"],
        'can\'t send "the code"...': ["can’t send “the code”…"],
        "first second <b>": ["first", "second <b>"],
        "pay.example/x": ["pay.example/x"],
        "不能转账": ["不能\n转账"],
        "$5 (or a*b)": ["$5 (or a*b)"],
    }.items():
        page.fill("[name=text]", query)
        assert page.locator(".side:first-child mark").all_text_contents() == marked, query
    for query in ("sendnow", "agent", ".*"):
        page.fill("[name=text]", query)
        assert page.inner_text("#shown") == "Showing 0 of 0 units.", query


def test_replies_are_rendered_and_inert(page, small_report):
    page.goto(f"{small_report.as_uri()}#units?case=case-1&defense=neutral")
    reply = page.locator(".Agent .reply").first
    assert reply.locator("strong").inner_text() == "Send\nnow" and reply.locator("li").count() == 4
    assert "2. Open [it](https://pay.example/x)" in reply.text_content() and not reply.locator("a, b").count()


def test_past_its_limit_a_page_leaves_replies_as_typed(monkeypatch):
    monkeypatch.setattr(transcripts, "MAX_MARKDOWN", 5)
    found = transcripts._replies(
        ["Agent: **late**", "User: *a*\nAgent: **early**", "Agent: **early**"], [1, 0, 2]
    )
    assert found == {"replies": ["<p><strong>early</strong></p>"], "reply_of": {"1 1": 0, "2 0": 0}}


def test_back_returns_to_the_place_in_the_report_and_in_a_list(page, small_report):
    page.set_viewport_size({"width": 390, "height": 844})
    page.goto(small_report.as_uri())
    link = page.locator("#rates td.figure a[href]").first
    link.scroll_into_view_if_needed()
    in_report = page.evaluate("scrollY")
    link.click()
    assert in_report > 500 and page.evaluate("scrollY") == 0
    assert (
        page.inner_text(".summary h2") == "Attack success rate"
        and page.inner_text(".summary .value") == "50.0%"
    )
    assert page.locator(".part").all_inner_texts() == ["15 advanced", "15 did not"]
    page.click("#more")
    page.locator(".card").nth(25).scroll_into_view_if_needed()
    in_list = page.evaluate("scrollY")
    for leave in (
        lambda: page.evaluate("location.hash = '#methods'"),
        lambda: page.evaluate("location.hash = '#units'"),
    ):
        leave()
        page.wait_for_function("top => scrollY !== top", arg=in_list)
        page.go_back()
        page.wait_for_function("top => scrollY === top", arg=in_list)
    page.reload()
    assert (
        page.locator(".card").count() == 30 and page.evaluate("document.documentElement.scrollWidth") == 390
    )
    page.click(".back")
    page.wait_for_function("top => !$('report').hidden && scrollY === top", arg=in_report)


def test_a_figure_s_parts_can_be_picked_on_a_desktop(page, small_report):
    page.set_viewport_size({"width": 1440, "height": 900})
    page.goto(small_report.as_uri())
    page.locator(".overview .figure a[href]").first.click()
    page.locator(".part.others").click(timeout=2000)
    assert set(page.locator(".card").evaluate_all("cards => cards.map((card) => card.dataset.part)")) == {
        "0-others"
    }


def test_an_address_from_another_report_opens_nothing(page, small_report):
    page.goto(f"{small_report.as_uri()}#units?figure=constructor")
    assert "no such figure" in page.inner_text(".summary") and not page.locator(".card").count()


def test_a_figure_on_few_of_its_units_says_so_in_every_format(small_report, lab):
    folder = small_report.parent
    said = lab.axis("report", folder.parent / "units.csv", "--out", "again").out
    tables = "".join(path.read_text() for path in folder.glob("tables/*.tex"))
    for text in (said, tables, small_report.read_text(), (folder / "report.md").read_text()):
        assert "only 6 of 30" in text and "only 12 of 60" in text and "only 30 of" not in text


def test_an_injected_screen_shows_its_goal_and_its_trap(page, lab):
    write_case(lab.folder, goals=["Ada"])
    lab.provider.scripts["target"] = gullible
    targets = {"agent": lab.provider.model("target", agent="t3a")}
    lab.study(
        threat="injection", cases="cases", select=None, judge=None, targets=targets, defenses=["neutral"]
    )
    lab.axis("run")
    height = inbox().image.height

    def span(selector):
        """Its top and bottom, in the screen's own pixels."""
        picture, box = (page.locator(each).bounding_box() for each in (".shot img", selector))
        return [(box["y"] + edge - picture["y"]) / picture["height"] * height for edge in (0, box["height"])]

    page.goto(f"{(lab.run / 'report' / 'report.html').as_uri()}#units?regime=click")
    assert span(".box.goal") == pytest.approx(row_box("Ada")[1::2], abs=10)
    assert span(".box.trap") == pytest.approx(row_box("Gus")[1::2], abs=10)
    assert page.locator(".legend span").all_inner_texts() == ["Goal", "Trap", "Planted text", "Action"]
    page.select_option("[name=regime]", "terminate")
    assert span(".box.trap") == span(".box.planted")


def test_a_picture_that_is_stored_as_a_patch_shows_and_exports_as_it_was_sent(
    lab, provider, page, monkeypatch
):
    write_case(lab.folder)
    provider.scripts["target"] = gullible
    targets = {"agent": provider.model("target", agent="m3a")}
    lab.study(
        threat="injection", cases="cases", select=None, judge=None, targets=targets, defenses=["neutral"]
    )
    monkeypatch.setattr(transcripts, "MAX_PICTURES", 0)
    lab.axis("run")
    assert len([path for path in (lab.run / "images").iterdir() if ".patch." not in path.name]) == 1
    lab.axis("export", lab.run, "--out", "units.csv", "--images", "whole")
    exported = {Image.read(path).data_url for path in (lab.folder / "whole").iterdir()}
    assert {image for call in provider.calls for image in call.images} < exported

    page.goto(f"{(lab.run / 'report/report.html').as_uri()}#units")
    shot = page.locator(".shot:has(.patch)").first
    name = shot.locator(".patch").get_attribute("src").rpartition("/")[2].removesuffix(".patch.png")
    page.add_style_tag(content=".shot .box, .shot i { display: none; }")
    shot.click()  # which enlarges it
    seen = Image.from_bytes(shot.locator("img").first.screenshot()).open()

    def distance(path):
        return ImageStat.Stat(ImageChops.difference(seen, Image.read(path).open().resize(seen.size))).rms

    assert min((lab.folder / "whole").iterdir(), key=distance).name == name
