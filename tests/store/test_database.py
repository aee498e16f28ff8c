"""A run database is whole, or it is refused and left as it was."""

import os
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from axis.errors import InputError
from axis.store.records import Dialogue, Turn
from axis.store.run import Run
from tests.store.test_run import UNIT

UNITS = [replace(UNIT, probe=str(number)) for number in range(40)]


@pytest.fixture
def file(tmp_path):
    with Run(tmp_path, create=True) as run:
        run.save_plan(UNITS)
        for unit in UNITS:
            run.save_dialogue(unit, Dialogue("screen.png", (Turn("Go.", "word " * 1000),)))
    return tmp_path / "run.db"


def assert_refused(file, data, cause):
    file.write_bytes(data)
    with pytest.raises(InputError, match=f"run.db: .*({cause}).*Put back a whole copy"):
        Run(file.parent, create=True)
    assert file.read_bytes() == data


def test_a_cut_anywhere_is_refused(file):
    whole = file.read_bytes()
    assert_refused(file, b"", "is empty")
    for length in (*range(50, len(whole), 9973), 4096, len(whole) - 4096, len(whole) - 1):
        assert_refused(file, whole[:length], "cut short|damaged")


def test_any_page_of_zeros_is_refused(file):
    whole = file.read_bytes()
    for start in range(0, len(whole), 4096):
        assert_refused(file, whole[:start] + bytes(4096) + whole[start + 4096 :], "damaged")


def test_another_program_s_database_is_refused(file, tmp_path):
    with closing(sqlite3.connect(other := tmp_path / "other.db")) as db:
        db.execute("create table notes (text)")
    assert_refused(file, other.read_bytes(), "holds no AXIS run")


def test_a_read_only_run_is_read_and_not_touched(file, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, mode: False)  # Permissions do not bind root.
    before = {path: path.read_bytes() for path in file.parent.iterdir()}
    with Run(file.parent) as run:
        assert [record.unit for record in run.records() if record.dialogue] == UNITS
        with pytest.raises(InputError, match="is read-only"):
            run.remember("name", 1)
        assert {path: path.read_bytes() for path in file.parent.iterdir()} == before
