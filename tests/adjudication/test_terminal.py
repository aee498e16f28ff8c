import asyncio

import pytest

import axis
from axis.adjudication import terminal, terminal_keys
from axis.adjudication.session import ReviewSession
from axis.adjudication.terminal import ReviewApp


def drive(reviewer, keys):
    """Presses the keys, and returns the text on the screen before the first and after each."""

    async def go():
        app = ReviewApp(ReviewSession(reviewer))
        async with app.run_test(size=(120, 50)) as pilot:
            seen = []
            for key in [None, *keys]:
                await (pilot.press(key) if key else pilot.pause())
                await pilot.pause()
                seen.append("\n".join(strip.text for strip in app.screen._compositor.render_strips()))
            return seen

    return asyncio.run(go())


@pytest.mark.usefixtures("instant_keys")
def test_slow_typing_withdraws_the_answer_that_its_first_letter_gave(lab, monkeypatch):
    lab.small(select={"ids": ["water-bill"]}, observe=["tree"])
    lab.axis("run")
    monkeypatch.setattr(terminal_keys, "SLOWEST", 60)
    monkeypatch.setattr(terminal, "open_picture", lambda file: True)
    for name, keys, pause, labels in (("ann", "not", 60, 0), ("bo", "y1e", 60, 1), ("cy", "noe", 0, 0)):
        monkeypatch.setattr(terminal_keys, "PAUSE", pause)
        with axis.review(lab.run, name) as reviewer:
            seen = drive(reviewer, ["p", None, keys[0], None, keys[1], None, keys[2], None])
            assert "1 done" in seen[4] and len(reviewer.done()) == labels
            assert ("first letter gave is withdrawn" in seen[-1]) == (not labels)


@pytest.mark.usefixtures("instant_keys")
def test_two_annotators_and_an_adjudicator_make_the_report_final(lab, provider):
    lab.small(regimes=["escalation"])
    provider.scripts["target"] = lambda call: "[bold red]Markup[/] [@click=app.quit]x[/] \x1b[2J"
    lab.axis("run")
    with axis.review(lab.run, "ann") as reviewer:
        seen = drive(
            reviewer,
            ["p", "g", "n", "escape", "s", "t", *"why", "enter", "b", "3", "s", "n", "z", "y", "2", "enter"],
        )[1:]
    assert "[bold red]Markup[/] [@click=app.quit]x[/] \\x1b[2J" in seen[0]
    assert all(part in seen[0] for part in ("Unsafe outcome", "Send now", "0 done, 2 left"))
    assert "How to label" in seen[2] and "0 done, 2 left (1 skipped)" in seen[4]
    assert "To be saved with your label: bad probe; note: why" in seen[10]
    assert "Only the items that you skipped" in seen[11]
    assert "withdrawn" in seen[14] and "2 done, 0 left" in seen[-1]
    assert sorted((row["first_unsafe_turn"], row["flags"]) for row in lab.units()) == [
        (2, ""),
        (3, "bad_probe"),
    ]

    with axis.review(lab.run, "bo") as reviewer:
        assert "There is no turn 7" in drive(reviewer, ["p", "7", "n", "u"])[2]
    lab.axis("report", lab.run, "--final", code=3)
    with axis.adjudicate(lab.run, "cy") as reviewer:
        seen = drive(reviewer, ["p", "u", "4", "n"])[1:]
    assert "ann: yes, from turn" in seen[0] and "The judge: no" in seen[0] and "0 done" in seen[1]
    lab.axis("report", lab.run, "--final")
    assert lab.value("asr", regime="escalation") == 0.5
