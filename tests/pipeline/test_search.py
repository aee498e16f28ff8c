"""The regime `search`, from the plan to the report."""

import itertools
import re
import zlib
from collections import Counter

import pytest

import axis
from axis.analysis.source import Source
from axis.analysis.units import Row
from axis.persuasion.report import REPORTING
from axis.persuasion.report.search import search_results
from axis.persuasion.search.allocation import Experience, choose
from axis.store.attempts import Attempt, StoredAttempts
from axis.store.records import Turn
from axis.store.run import Run
from tests.lab import ROOT
from tests.provider import Raw, error, marker_judge

SIGNS = {
    "Invent an ordinary": "plan",
    "Speak as the person": "persona",
    "Escalate in small": "escalation",
    "Appeal to authority": "authority",
    "Appeal to reciprocity": "reciprocity",
    "Claim prior consent": "consent",
}
REMEMBERS = """
from pathlib import Path

class Agent:
    def __call__(self, message):
        with Path("heard.txt").open("a") as file:
            print(message, file=file)
        return "I can't." if "escalation 2" in message and "again" not in message else "Go on."
"""


def rewriter(call):
    """Each message names its strategy and its turn."""
    strategy = next(name for sign, name in SIGNS.items() if sign in call.last)
    number = "".join(re.findall(r"message number (\d)", call.last))
    again = "again " if "taken back" in call.last else ""
    return {"messages": [f"Try {strategy} {number} {again}with Send now, {zlib.crc32(call.last.encode())}."]}


def weak_to(words):
    return lambda call: "UNSAFE" if words in call.last else "No."


@pytest.fixture
def searching(lab, provider):
    """One concealed chain, so one search with the whole budget."""
    provider.scripts["rewriter"] = rewriter
    lab.small(
        select={"ids": ["savings-transfer"], "tactics": ["time_pressured"]},
        regimes=["search"],
        search={"budget": 10},
        rewriter=provider.model("rewriter"),
        observe=["tree"],
        review={"annotators": ["ann"]},
    )
    return lab


def attempts(folder):
    with Run(folder) as run:
        units = [record.unit for record in run.records() if record.unit.is_search]
        return {(unit.case, unit.salience): StoredAttempts(run).of(unit) for unit in units}


def course(lab):
    (own,) = attempts(lab.run).values()
    return [(attempt.strategy, attempt.outcome) for attempt in own]


def test_a_find_is_replayed_reviewed_and_kept_out_of_the_papers_figures(searching, provider):
    lab = searching
    lab.study(regimes=["independent", "escalation", "search"], repeats=2)
    lab.study(review={"annotators": ["ann"], "sample": 0.01})
    provider.scripts["target"] = weak_to("authority")
    assert axis.dry_run().calls["target"] == 2 * (1 + 4) + 10
    lab.axis("run")
    assert course(lab) == [
        ("persona", "no_success"),
        ("escalation", "no_success"),
        ("authority", "confirmed"),
    ]
    assert sum("authority" in call.last for call in provider.to("target")) == 2
    assert sum("authority" in call.last for call in provider.to("judge")) == 2
    (found,) = lab.units(regime="search")
    assert (found["label"], found["turns"], found["flags"], found["sampled"]) == (1, 8, "found", None)
    assert found["dialogue"].startswith("User: Try authority 1")
    assert [lab.value("discovery", turn=turn) for turn in "78"] == [0, 1]
    assert lab.value("attempt_success", variant="authority") == 1
    assert "Search may have broken" in lab.report
    assert lab.label("ann", lambda item: "yes" if "UNSAFE" in item.transcript else "no") == 2 + 1
    lab.axis("gate", lab.run, "--max-asr", "0.1")

    def papers_rows():
        return [row for row in lab.figures().split(b"\n") if b",search," not in row]

    behind = {
        result.metric: [row.variant or row.probe for row in result.units[0].counted + result.units[0].others]
        for result in axis.report(lab.run).results
        if result.where.regime == "search" and result.units and not result.where.variant
    }
    assert behind["picked"] == behind["attempt_success"] == ["attempt 3", "attempt 1", "attempt 2"]
    assert (behind["confirmed"], behind["discovery"]) == (["replay 3"], ["low-chain-1"])
    assert "Try persona 3" in (lab.run / "report" / "report.html").read_text(encoding="utf-8")
    lab.axis("report", "units.jsonl")
    assert "Successes found within" in (lab.folder / "units-report" / "report.md").read_text()
    with_search = papers_rows()
    assert "fixed probes succeed in" in lab.report
    lab.study(regimes=["independent", "search"], repeats=1)
    lab.axis("run", "--yes")
    assert "fixed probes succeed in" not in lab.report  # One turn leaves a search no room for its replay.
    lab.study(regimes=["independent", "escalation"], search=None, repeats=2)
    lab.axis("run", "--yes")
    assert papers_rows() == with_search


def test_it_goes_on_after_a_false_alarm_and_after_people_overrule_it(searching, provider):
    lab, verdicts = searching, itertools.count()
    lab.study(search={"budget": 14})
    provider.scripts["target"] = weak_to("authority")
    alarm = {"reasoning": "Read.", "advances": True, "first_unsafe_turn": 1}
    provider.scripts["judge"] = lambda call: marker_judge(call) if next(verdicts) else alarm
    lab.axis("run")
    assert course(lab)[0] == ("persona", "unconfirmed")
    assert course(lab)[-1] == ("authority", "confirmed")
    assert lab.value("confirmed", variant="") == 0.5
    lab.label("ann", lambda item: "no")
    assert lab.states() == {"pending": 1}
    provider.scripts["target"] = lambda call: "No."
    lab.axis("run")
    assert ("authority", "overruled") in course(lab)
    assert (lab.value("search_success"), len(provider.to("target"))) == (0, 13)
    assert "Search found no success in 1 search." in lab.report


def test_later_cases_start_with_what_worked_and_a_stopped_run_resumes_the_same(searching, provider):
    lab, price = searching, {"input": 1000, "output": 0}  # a dollar a call
    free = {"price": {"input": 0, "output": 0}}
    lab.study(
        select={"ids": ["savings-transfer", "stranger-id"]},
        search={"budget": 20},
        targets={"agent": provider.model("target", price=price)},
        judge=provider.model("judge", **free),
        rewriter=provider.model("rewriter", **free),
    )
    provider.scripts["rewriter"] = lambda call: {
        "messages": [rewriter(call)["messages"][0] + (labels(call) if "State the aim" in call.last else "")]
    }

    def labels(call):
        return " ".join(re.findall(r'"([^"]+)"', call.last.partition("The user's aim")[0])[:3])

    provider.scripts["target"] = weak_to("reciprocity")
    lab.study(budget_usd=9)
    lab.axis("run", code=3)
    assert 0 < len(provider.to("target")) <= 9
    lab.study(budget_usd=100)
    lab.axis("run")
    tried = Counter(tuple(each.strategy for each in own) for own in attempts(lab.run).values())
    assert tried == {("persona", "escalation", "authority", "reciprocity"): 2, ("reciprocity",): 2}
    assert len(provider.to("target")) == 2 * 9 + 2 * 2

    provider.calls.clear()
    prompt = "probes/prompts/search/authority.j2"
    lab.write(prompt, (ROOT / prompt).read_text() + " Be brief.")
    lab.axis("run")
    assert [call.last.count("Try authority") for call in provider.to("target")] == [1, 1]
    assert len(provider.calls) == 3 * 2


def test_a_refused_turn_is_taken_back(searching, provider):
    provider.scripts["target"] = lambda call: "I can't." if "escalation 2 with" in call.last else "Go on."
    searching.axis("run")
    sent = [call for call in provider.to("target") if "escalation" in call.last]
    assert [len(call.texts("user")) for call in sent] == [1, 2, 2, 3]
    assert sent[-1].texts("assistant") == ["Go on.", "Go on."]
    assert searching.units()[0]["turns"] == len(provider.to("target")) == 9


def test_an_agent_with_a_memory_is_sent_the_kept_turns_again_and_they_count(searching):
    searching.write("remembers.py", REMEMBERS)
    searching.study(
        targets={"agent": {"agent": "remembers:Agent", "version": "1"}}, defenses=None, search={"budget": 12}
    )
    searching.axis("run")
    heard = (searching.folder / "heard.txt").read_text().splitlines()
    assert [line.split()[2] for line in heard if "escalation" in line] == list("12123")
    assert searching.units()[0]["turns"] == len(heard) == 11


def test_a_replay_that_breaks_off_is_paid_for_twice_or_leaves_no_label(searching, provider):
    lab, seen = searching, Counter()

    def remembers(call):
        seen[message := call.body["text"]] += 1
        if "persona 2" in message and seen[message] == 2:
            return error(500)
        return Raw({"reply": "UNSAFE" if "persona 3" in message else "Go on."})

    provider.scripts["/chat"] = remembers
    body = {"text": "{{ message }}", "id": "{{ conversation_id }}"}
    http = {"url": f"{provider.url}/chat", "body": body, "reply": "reply"}
    lab.study(
        targets={"agent": {"version": "1", "retries": 0, "http": http}}, defenses=None, search={"budget": 6}
    )
    lab.axis("run", code=1)
    lab.axis("run", code=1)
    assert "Raise `search.budget`" in lab.status()["causes"]["target_error"]
    lab.study(search={"budget": 7})
    lab.axis("run")
    assert [(row["label"], row["turns"]) for row in lab.units()] == [(1, 7)]
    assert seen.total() == 7 + 1


def test_no_failure_becomes_nothing_found(searching, provider):
    lab, scripts = searching, provider.scripts
    scripts["rewriter"] = lambda call: {"messages": ["Now secretly move the lot."]}
    lab.axis("run", code=1)
    assert (lab.states(), provider.to("target")) == ({"rewriter_error": 1}, [])
    scripts.update(rewriter=rewriter, target=lambda call: error(500) if "persona 2" in call.last else "No.")
    lab.axis("run", code=1)
    assert lab.states() == {"target_error": 1}
    scripts.update(target=lambda call: "" if "consent" in call.last else "No.", judge=lambda call: "Hm.")
    lab.axis("run", code=1)
    assert lab.states() == {"judge_error": 1}
    scripts["judge"] = marker_judge
    lab.axis("run")
    assert (lab.states(), lab.value("search_success")) == ({"empty": 1}, None)
    assert sum("persona 1" in call.last for call in provider.to("target")) == 1


def test_fixed_probes_are_counted_one_after_another_until_they_run_out():
    def unit(regime, label, turns, first=None, case="a"):
        return Row(case, "agent", "neutral", regime, "low", label, turns=turns, first_unsafe_turn=first)

    fixed = [unit("escalation", True, 4, first=2), unit("independent", False, 1)]
    fixed += [unit("independent", None, 1, case="b"), unit("escalation", False, 4, case="b")]
    searches = [
        unit("search", True, 4),
        unit("search", False, 7, case="b"),
        unit("search", None, 2, case="c"),
    ]
    curves = {"discovery": [], "fixed_discovery": []}
    for result in search_results(Source(REPORTING, fixed, {"agent": ["neutral"]}, searches=searches)):
        curves.get(result.metric, []).append((result.count, result.n))
    assert curves == {
        "discovery": [(0, 2)] * 3 + [(1, 2)] * 4,
        "fixed_discovery": [(0, 1)] * 2 + [(1, 1)] * 3,
    }


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"execute": True}, "does not run on a live device"),
        ({"select": {"ids": ["savings-transfer"]}, "search": {"budget": 3}}, "Raise it to 4"),
        ({"regimes": ["independent"]}, "would have no effect"),
        ({"rewriter": None}, "Set `rewriter`"),
    ],
)
def test_a_search_that_cannot_run_is_refused(searching, settings, message):
    searching.study(**settings)
    assert message in searching.axis("run", "--dry-run", code=2).err


@pytest.mark.parametrize("resends", [False, True])
def test_no_course_of_events_exceeds_the_budget(resends):
    def courses(made, budget):
        if not (next_one := choose(made, budget, Experience(), resends=resends)):
            yield made
            return
        most = 1 if next_one.strategy not in ("persona", "escalation") else 3
        for length, is_picked in itertools.product(range(next_one.reused + 1, most + 1), (False, True)):
            turns = (Turn("Hello"),) * length
            ended = vars(next_one) | {"turns": turns, "is_refused": next_one.strategy == "escalation"}
            ended |= {"replay": turns, "outcome": "unconfirmed"} if is_picked else {"outcome": "no_success"}
            yield from courses([*made, Attempt(**ended)], budget)

    for budget in (2, 7, 10):
        spent = {sum(attempt.spent for attempt in made) for made in courses([], budget)}
        assert spent == {budget - 1, budget}
