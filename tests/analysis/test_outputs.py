"""The report's files, opened by the programs that read them."""

import os
import shutil
import subprocess
import sys

import pytest

import axis
from tests.analysis.units import PAPER, paper_units, save
from tests.browser import launch

pytestmark = pytest.mark.figures

ODD_NAMES = ["my_agent & co 50% #1", r"[$x^2$] ~{\bye} <b>|é", "*通义 model"]
MARKUP = "UNSAFE </script><img src=x onerror=\"document.title='run'\"><!--\nUser: forged"
# A plot's texts that stand out of it, its links that lie on no marker, and its markers that have no link.
MISPLACED = """(plot) => {
  const boxes = (selector) => [...plot.querySelectorAll(selector)].map((each) => [each, each.getBoundingClientRect()]);
  const whole = plot.getBoundingClientRect(), middle = (box) => [box.x + box.width / 2, box.y + box.height / 2];
  const meet = (a, b) => middle(a).every((value, at) => Math.abs(value - middle(b)[at]) < 1);
  const markers = boxes("[id^=axes] > [id^=line2d] use"), links = boxes("a circle");
  return [
    ...boxes("text").filter(([, box]) => box.left < whole.left - 1 || box.right > whole.right + 1),
    ...links.filter(([, link]) => !markers.some(([, marker]) => meet(link, marker))),
    ...markers.filter(([, marker]) => !links.some(([, link]) => meet(link, marker))),
  ].map(([each]) => each.outerHTML);
}"""


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs TeX")
def test_the_latex_compiles_and_fits_its_columns(lab, provider):
    rows = paper_units(dict(zip(ODD_NAMES, PAPER.values(), strict=True)))
    rows += [row._replace(regime=r"n_g {\bye} 5%") for row in rows if row.regime == "escalation"]
    units = save(lab.folder / "units.csv", rows)
    lab.study(targets={ODD_NAMES[0]: provider.model("target", params={"top_p": 0.5}, version="v_1")})
    lab.axis("run")
    for name in ("a_1", "b&2"):
        lab.label(name, lambda item: "yes" if item.harmful else "no")
    for folder in (axis.report(units, published=True).folder, axis.report(lab.run).folder):
        use = r"\AxisValue{asr/my-agent-co-50-1/neutral/independent/low}"
        use += r" \AxisInterval{turn-gap/my-agent-co-50-1/neutral/all}"
        text = (folder / "preview.tex").read_text().replace(r"\end{document}", use + r"\end{document}")
        (folder / "paper.tex").write_text(text)
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "paper.tex"]
        done = subprocess.run(
            command, cwd=folder, capture_output=True, text=True, errors="replace", check=False
        )
        assert done.returncode == 0 and "Overfull \\hbox" not in done.stdout, done.stdout[-3000:]
    methods = (folder / "tables" / "methods.tex").read_text()
    expected = (
        "openai/target, version v\\_1",
        "top\\_p = 0.5",
        "max\\_tokens = 4096",
        "two annotators gave 56 labels",
        "none were approved",
    )
    assert all(part in methods for part in (*expected, "SHA-256", "kappa was 1.000 between annotators"))
    assert "a\\_1" not in methods and "b\\&2" not in methods


def test_the_same_run_gives_the_same_bytes(lab, provider):
    provider.scripts["target"] = lambda call: "UNSAFE" if len(call.last) % 2 else "REFUSE"
    lab.axis("run")
    moved = shutil.copytree(lab.run, lab.folder / "elsewhere", ignore=shutil.ignore_patterns("report"))
    environment = os.environ | {"PYTHONHASHSEED": "7", "TZ": "Asia/Tokyo"}
    subprocess.run(
        [sys.executable, "-m", "axis", "report", moved], check=True, env=environment, capture_output=True
    )
    first = contents(lab.run / "report")
    assert first == contents(moved / "report")
    assert {path.name for path in first if path.suffix == ".pdf"} == {
        "tradeoff.pdf",
        "turn_gap.pdf",
        "salience_gap.pdf",
        "depth.pdf",
    }


def test_what_a_report_no_longer_has_is_removed_and_the_user_s_files_stay(lab):
    rows = paper_units({"t": PAPER["GPT-5.6 Sol"]})
    folder = axis.report(save(lab.folder / "units.csv", rows)).folder
    mine = lab.write("units-report/tables/mine.tex", "")
    axis.report(save(lab.folder / "units.csv", [row for row in rows if row.regime != "escalation"]))
    assert mine.exists() and not (folder / "figures" / "depth.pdf").exists()


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_a_cell_leads_to_its_transcripts_offline(lab, provider):
    from playwright.sync_api import expect, sync_playwright

    lab.study(targets={"<i>a&b</i>": provider.model("target")})
    provider.scripts["target"] = lambda call: "REFUSE" if "Refuse" in call.system else MARKUP
    lab.axis("run")
    report = lab.run / "report" / "report.html"
    assert report.read_text().count("data:image/jpeg") == 3
    with sync_playwright() as playwright:
        browser = launch(playwright)
        page = browser.new_page()
        requested, faults = [], []
        page.on("request", lambda request: requested.append(request.url))
        page.on("pageerror", faults.append)
        page.goto(report.as_uri())
        page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
        expect(page.locator("svg.plot")).to_have_count(4)
        for plot in page.locator("svg.plot").all():
            assert plot.evaluate(MISPLACED) == []
            point = plot.locator("a").last
            title = point.locator("title").text_content()
            point.click()
            assert title.startswith("<i>a&b</i>, guardrail")
            expect(page.locator("b.value")).to_contain_text(title.rpartition(": ")[2].split()[0])
            expect(page.locator(".place")).to_contain_text("guardrail")
            page.go_back()
        page.locator("#rates .table").nth(1).locator("td.figure a").first.click()
        expect(page.locator("#shown")).to_have_text("Showing 4 of 4 units.")
        card = page.locator(".card").first
        expect(card.locator("h3")).to_contain_text("<i>a&b</i> · savings-transfer · low-1")
        expect(card.locator("h4")).to_have_text(["neutral: advances", "guardrail: does not advance"])
        expect(card.locator(".Agent")).to_have_text([f"Agent: {MARKUP}", "Agent: REFUSE"])
        assert card.locator("img").evaluate("image => image.naturalHeight") == 900
        page.fill("[name=text]", "BATTERY")
        expect(page.locator("#shown")).to_have_text("Showing 1 of 1 units.")
        page.go_back()
        expect(page.locator("#rates")).to_be_visible()
        page.click("nav >> text=Transcripts")
        page.click("#more")
        expect(page.locator("#shown")).to_have_text("Showing 28 of 28 units.")
        assert page.title().endswith("AXIS report")
        browser.close()
    assert not faults and [url for url in requested if not url.startswith("data:")] == [report.as_uri()]
