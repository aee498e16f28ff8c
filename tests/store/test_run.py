import sqlite3

import pytest

from axis.errors import InputError
from axis.store.database import FORMAT_VERSION
from axis.store.labels import Label
from axis.store.records import Dialogue, Press, Turn, Unit, Verdict
from axis.store.run import Run

UNIT = Unit("case", "target", "defense", "escalation", "low", "probe", 1, ("一", "two"), "inputs", "judging")
DIALOGUE = Dialogue(
    "screen.png", (Turn("一", "a\x00b", ("taps 'Go'",), (Press("Go", 0, 1, 2, 3),), partial=True),)
)


def test_what_is_stored_reads_back_whole(tmp_path):
    verdict, label = (
        Verdict(True, "Why.", 1, evidence=("Seen.",), doubts=("split",)),
        Label("a", "yes", 1, "Hm.", True),
    )
    with Run(tmp_path, create=True) as run:
        run.save_plan([UNIT])
        run.save_dialogue(UNIT, DIALOGUE)
        run.save_verdict(UNIT, DIALOGUE, verdict)
        run.add_labels([(run.entries()[0], label)])
    with Run(tmp_path) as run:
        (record,), (entry,) = run.records(), run.entries()
        assert record == run.record(UNIT)
    assert (record.unit, record.dialogue, record.verdict, record.labels) == (
        UNIT,
        DIALOGUE,
        verdict,
        (label,),
    )
    assert (entry.doubts, entry.review_label) == (("split", "cut_off"), True)


def test_a_newer_format_is_refused_by_name(tmp_path):
    with Run(tmp_path, create=True):
        pass
    db = sqlite3.connect(tmp_path / "run.db")
    db.execute(f"pragma user_version = {FORMAT_VERSION + 1}")
    db.close()
    with pytest.raises(InputError, match=f"has run format {FORMAT_VERSION + 1}"):
        Run(tmp_path)
