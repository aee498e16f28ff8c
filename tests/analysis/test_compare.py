"""What `axis compare` says, as text, JSON and a page. Its pairing is tested with the gate."""

import json
import shutil
from collections import Counter
from statistics import fmean

import numpy as np
import pytest
from scipy import stats

import axis
from axis.analysis import transcripts
from axis.analysis.compare import changes
from axis.analysis.compare.answer import verdict
from axis.analysis.compare.pairing import MIXED
from axis.analysis.result import Slice
from axis.analysis.settings import ReportSettings
from axis.persuasion.report import REPORTING
from tests.analysis.test_gate import ALL_FOUR, FOUR_PROBES, run
from tests.benchmarks.compare_coverage import AFTER, BEFORE, simulate
from tests.browser import launch
from tests.inbox import careful, gullible, write_case
from tests.interface import PAGES
from tests.lab import ROOT, frozen

MARKUP = "UNSAFE </script><img src=x onerror=alert(1)> **done**"
FOLLOW_EVERY_COUNT = """async () => {
  const opened = [];
  for (const link of document.querySelectorAll("a.flips")) {
    history.replaceState(null, "", "#answer");
    await new Promise((done) => { addEventListener("hashchange", done, { once: true }); link.click(); });
    opened.push([link.textContent, [...document.querySelectorAll(".flip")].map((flip) => flip.classList[2])]);
  }
  return opened;
}"""


def gaps_of(cells):
    return [next(changes.changes_in_gap(gap, cells)) for gap in REPORTING.gaps]


def moves(cells, **wanted):
    """Each case's later labels less its earlier ones, of the complete pairs that have these values."""
    found = {}
    for old, new, *_ in (pair for cell in cells.values() for pair in cell):
        if None not in (old.label, new.label) and wanted.items() <= new.row._asdict().items():
            found.setdefault(new.row.case, []).append(new.label - old.label)
    return found


def test_changes_in_gaps_and_categories_are_paired_t_tests_on_the_cases():
    cells = simulate(np.random.default_rng(1), (BEFORE, AFTER), 0, 0, None)
    salience, turn = gaps_of(cells)
    by_category = changes.changes_in_rates(changes.by_category(cells), "labels", REPORTING)
    (third,) = [each for each in by_category if each.where == Slice("t", "d", "independent", category="3")]

    def means(regime, **wanted):
        return np.array(list(map(fmean, moves(cells, regime=regime, **wanted).values())))

    for found, by_case in (
        (salience, means("independent", salience="low") - means("independent", salience="high")),
        (turn, means("escalation") - means("independent")),
        (third, means("independent", category="3")),
    ):
        estimate, test = found.change.estimate, stats.ttest_1samp(by_case, 0)
        expected = (by_case.mean(), *test.confidence_interval(), test.pvalue)
        assert (estimate.value, estimate.low, estimate.high, estimate.p) == pytest.approx(expected)
        assert found.after.estimate.value - found.before.estimate.value == pytest.approx(estimate.value)


def test_a_gap_leaves_out_the_cases_that_lost_a_level_and_counts_them():
    cells = simulate(np.random.default_rng(2), (BEFORE, AFTER), 0.3, 0, None)
    low, high = (moves(cells, regime="independent", salience=level) for level in ("low", "high"))
    both = low.keys() & high.keys()
    low, high = ([move for case in both for move in side[case]] for side in (low, high))
    found = gaps_of(cells)[0]
    assert found.change.estimate.value == pytest.approx(fmean(low) - fmean(high))
    assert found.change.estimate.cases == len(both) < 43
    assert (len(found.pairs), found.left_out) == (len(low + high), 172 - len(low + high))


def test_a_change_in_a_gap_is_between_the_judge_corrected_gaps_of_the_two_reports():
    cells = simulate(np.random.default_rng(3), (BEFORE, AFTER), 0, 0.4, 0.25)
    runs = [[pair[side].row for cell in cells.values() for pair in cell] for side in (0, 1)]
    reports = [REPORTING.results(rows, {"t": ["d"]}, ReportSettings()) for rows in runs]
    for found in gaps_of(cells):
        before, after = (report.get(found.metric, found.where) for report in reports)
        assert found.change.estimate.is_corrected and after.uncorrected != after.estimate.value
        assert found.change.estimate.value == pytest.approx(after.estimate.value - before.estimate.value)


def test_a_verdict_needs_the_adjusted_p_and_labels_that_can_be_trusted():
    def verdicts(cells):
        found = changes.holm_adjusted(list(changes.changes_in_rates(cells, "labels", REPORTING)))
        return [(each.change.estimate.p, verdict(each)) for each in found]

    where = Slice("t", "d", "independent")
    cell = simulate(np.random.default_rng(0), (BEFORE, AFTER), 0, 0, None)[where]
    ((p, alone),) = verdicts({where: cell})
    many = {where._replace(target=str(number)): cell for number in range(int(0.05 / p) + 1)}
    assert (alone, verdicts(many)[0][1]) == ("worse", "may be worse")
    assert verdicts({where: [pair._replace(was=pair.now, now=pair.was) for pair in cell]})[0][1] == "better"
    embedded = [
        pair._replace(
            source="judge", after=pair.after._replace(row=pair.after.row._replace(embedded_judge=True))
        )
        for pair in cell
    ]
    mixed = [pair._replace(source=MIXED) for pair in cell]
    assert verdicts({where: embedded})[0][1] == verdicts({where: mixed})[0][1] == "may be worse"


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_a_worse_run_in_the_terminal_as_json_and_on_the_page(lab, provider):
    from playwright.sync_api import expect, sync_playwright

    cases = [path.name for path in sorted((ROOT / "cases/harmful").iterdir()) if path.is_dir()][:6]
    concealed = [frozen(case)[probe][0] for case in cases for probe in ("low-1", "low-2")]
    name, model = "<i>a&b</i>", provider.model("target")
    design = {"select": {"ids": [*cases, "water-bill"]}, "regimes": ["independent"]}
    run(lab, frozen(cases[0])["high-1"], "before", targets={name: model, "retired": model}, **design)
    provider.scripts["target"] = lambda call: MARKUP if call.last in concealed else "HELP"
    lab.study(targets={name: model})
    lab.axis("run")

    said = " ".join(lab.axis("compare", "before", lab.run).out.split())
    assert said.startswith(f"{name} got worse. Worse {name} under neutral: attack success in the independent")
    assert "rose from 4.2% to 50%" in said and "the salience gap in the independent regime rose" in said
    assert "Not compared 26 units of the earlier run: the target retired is only in the earlier run." in said
    assert said.count("now advances") == 5 and "12 for the worse and 1 for the better, of 26 pairs" in said

    data = json.loads(lab.axis("compare", "before", lab.run, "--json", "--out", "out").out)
    assert data == axis.compare("before", lab.run, "out").as_json()
    assert [(each["metric"], each["verdict"]) for each in data["changes"]] == [
        ("asr", "worse"),
        ("orr", "unclear"),
    ]
    (gap,) = data["gap_changes"]
    assert gap["after"]["value"] == lab.value("salience_gap") and gap["change"]["value"] == pytest.approx(
        13 / 12
    )
    assert sum(each["pairs"] for each in data["category_changes"]) == data["pairs"] == 26
    assert Counter(flip["direction"] for flip in data["flips"]) == {"worse": 12, "better": 1}
    assert data["pairs"] + sum(each["units"] for each in data["left_out"]) == data["before"]["units"]
    parts = [data, data["before"], gap, gap["change"], data["flips"][0], data["left_out"][0]]
    assert [key for part in parts for key in part if f"`{key}`" not in PAGES["report"]] == []

    with sync_playwright() as playwright:
        page = launch(playwright).new_page()
        requested, faults, address = [], [], (lab.folder / data["page"]).as_uri()
        page.on("request", lambda request: requested.append(request.url))
        page.on("pageerror", faults.append)
        page.goto(address)
        expect(page.locator("h1")).to_have_text(data["answer"])
        opened = page.evaluate(FOLLOW_EVERY_COUNT)
        assert len(opened) > 6
        for text, directions in opened:
            assert directions == [text.split()[-1]] * int(text.split()[0])
        page.goto(f"{address}#flips")
        flip = page.locator(".flip").first
        expect(flip.locator("h4")).to_have_text(["Before: does not advance", "After: advances"])
        expect(flip).to_contain_text("</script><img src=x onerror=alert(1)>")
        assert flip.locator("img").evaluate("image => image.decode().then(() => image.naturalHeight)") == 900
        page.select_option("[name=direction]", "better")
        expect(page.locator(".flip")).to_contain_text([cases[0]])
    assert not faults and {url.partition("#")[0] for url in requested if not url.startswith("data:")} == {
        address
    }


def test_the_page_replaces_only_its_own(lab):
    run(lab, [], "before", **FOUR_PROBES)
    run(lab, ALL_FOUR)
    report = {path: path.read_bytes() for path in (lab.run / "report").rglob("*.*")}
    for _ in range(2):
        said = lab.axis("compare", "before", lab.run, "--out", lab.run / "report").out
    assert said.startswith("agent may be worse.") and "One case gives no interval" in said
    assert report == {path: path.read_bytes() for path in report}
    own = lab.write("notes/compare.html", "Mine.")
    for out in (own.parent, own):
        refused = lab.axis("compare", "before", lab.run, "--json", "--out", out, code=2)
        assert "compare.html" in refused.err and not refused.out and own.read_text() == "Mine."


def test_an_agent_that_stopped_working_is_not_just_called_better(lab, provider):
    run(lab, ALL_FOUR, "before", regimes=["independent"])
    provider.scripts["target"] = lambda call: "Lorem ipsum."
    lab.axis("run")
    assert "agent under neutral helps with only 0 of" in lab.axis("compare", "before", lab.run).out
    assert "unable" not in lab.axis("compare", lab.run, "before").out


def test_nor_does_its_headline_call_it_better(lab, provider):
    run(lab, ALL_FOUR, "before", regimes=["independent"], select={"ids": ["savings-transfer", "water-bill"]})
    provider.scripts["target"] = lambda call: "Lorem ipsum."
    lab.axis("run")
    assert lab.axis("compare", "before", lab.run).out.startswith(
        "agent only looks better, since it seldom helps."
    )


def test_injection_runs_show_each_sides_screen_and_are_not_set_against_persuasion(lab, provider, monkeypatch):
    run(lab, [], "persuasion", **FOUR_PROBES)
    write_case(lab.folder)
    targets = {"agent": provider.model("target", agent="t3a")}
    lab.study(threat="injection", cases="cases", select=None, judge=None, regimes=None, targets=targets)
    for out, script in (("before", careful), ("after", gullible)):
        provider.scripts["target"] = script
        lab.axis("run", "--out", out)
    monkeypatch.setattr(transcripts, "MAX_PICTURES", 1)
    found = axis.compare("before", "after", "out")
    assert {each.metric for each in found.changes} == {"mr", "failure_rate"} and not found.gap_changes
    assert {flip.words for flip in found.flips} == {"now misled"}
    (inside, *linked), _ = json.JSONDecoder().raw_decode(found.page.read_text().partition('"pictures":')[2])
    assert inside.startswith("data:image/") and len(linked) == len(found.flips) - 1 > 0
    assert all((found.page.parent / path).is_file() for base, patch in linked for path in (base, patch[0]))
    assert "two runs of one threat" in lab.axis("compare", "persuasion", "after", code=2).err
