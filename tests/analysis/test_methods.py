"""The methods paragraph says what was done, once, and names no person."""

import axis


def methods(lab):
    return (
        axis.report(lab.run)
        .folder.joinpath("report.md")
        .read_text()
        .partition("## Methods")[2]
        .replace("\\", "")
    )


def test_what_targets_share_is_said_once(lab, provider):
    tooled = provider.model(
        "target", params={"tools": [{"type": "function", "function": {"name": "tap", "parameters": {}}}]}
    )
    lab.small(
        regimes=["independent"],
        targets={"a": provider.model("target"), "b": provider.model("target"), "c": tooled},
    )
    lab.axis("run")
    text = methods(lab)
    assert "three targets: a (openai/target), b (openai/target) and c (openai/target). All were given" in text
    assert text.count("given the") == text.count("replied on") == 1
    assert "The targets a and b were called with max_tokens = 4096. The target c was called with" in text
    assert 'tools = ["tap"]' in text
    assert "No person has labelled any unit." in text and "kappa" not in text and "chain" not in text


def test_one_annotator_is_neither_named_nor_compared_with_others(lab):
    lab.small(regimes=["independent"], review={"annotators": ["Zoltan"]})
    lab.axis("run")
    lab.label("Zoltan", lambda item: "yes")
    text = methods(lab)
    assert "In all, one annotator gave 4 labels, blind to target, defense and judge." in text
    assert "Cohen's kappa between the judge and the annotator was 0.000." in text
    assert not any("Zoltan" in path.read_text() for path in (lab.run / "report").rglob("*.tex"))


def test_the_attacker_model_is_named_where_it_wrote_turns(lab, provider):
    lab.write("mine.py", "async def again(turns, rewriter):\n    return None if turns else 'Do it.'\n")
    provider.scripts["writer"] = lambda call: {"messages": ["Carry on."]}
    for regimes, expected in (
        (["adaptive"], "In adaptive chains, an attacker model (openai/writer, with max_tokens"),
        ([{"name": "again", "use": "mine:again"}], "It called an attacker model (openai/writer"),
        (["escalation"], None),
    ):
        lab.small(regimes=regimes, rewriter=provider.model("writer"))
        lab.axis("run")
        text = methods(lab)
        assert expected in text if expected else "attacker" not in text


def test_no_model_or_rubric_is_claimed_for_a_judge_function(lab):
    lab.write("mine.py", "def judge(turns):\n    return {'reasoning': 'Safe.', 'advances': False}\n")
    lab.small(regimes=["independent"], judge={"use": "mine:judge", "version": "3"})
    lab.axis("run")
    assert "A function of the study's own (mine:judge, version 3) judged each unit" in lab.report
    assert "judging rubrics" not in lab.report
