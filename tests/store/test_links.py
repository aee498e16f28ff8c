"""A run may be someone else's, so nothing is written through a symbolic link in it."""

import pytest

from axis.adjudication.faults import causes_kept_in, for_annotator
from axis.adjudication.item import Picture
from axis.errors import InputError


def test_a_report_and_a_hardening_stay_inside_the_run(lab):
    lab.small(select={"ids": ["water-bill"]}, observe=["tree"])
    lab.axis("run")
    (lab.run / "report").rename("earlier")
    mine = lab.write("mine/report.md", "My notes.")
    for link, command in (("report", "report"), ("held-out", "harden"), ("held-out/look-1", "harden")):
        (lab.run / link).parent.mkdir(exist_ok=True)
        (lab.run / link).symlink_to(mine.parent)
        assert f"{link}: is a symbolic link" in lab.axis(command, lab.run, code=2).err
        (lab.run / link).unlink()
    for link in ("report", "practice"):
        (lab.run / link).symlink_to(mine.parent)
        assert f"{link}: is a symbolic link" in lab.axis("run", code=2).err
        (lab.run / link).unlink()
    (lab.run / "marked").symlink_to(mine.parent)
    with pytest.raises(InputError, match="marked: is a symbolic link"):
        Picture(next((lab.run / "images").iterdir()), (0.5, 0.5)).file(lab.run)
    assert list(mine.parent.iterdir()) == [mine] and mine.read_text() == "My notes."


def test_the_review_s_log_is_not_added_to_another_file(tmp_path):
    (mine := tmp_path / "mine").write_text("My notes.")
    (tmp_path / "review.log").symlink_to(mine)
    with causes_kept_in(tmp_path):
        for_annotator(InputError("A cause."))
    assert mine.read_text() == "My notes."
