"""The hash of the user's code covers all that it runs."""

import sys

import pytest

from axis.files.imports import import_callable


@pytest.fixture(autouse=True)
def _own_path(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))


LIB, FAR = "__file__.replace('own_main.py', 'lib')", "__file__.replace('own_folder/main', 'far/rules')"


def write(folder, files):
    for name, source in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(source)


@pytest.mark.parametrize(
    ("entry", "imports", "helper"),
    [
        ("own_main", "import own_rules as rules", "own_rules.py"),
        ("own_main", "from own_between import rules", "own_rules.py"),
        ("own_main", "import own_space.deep.rules as rules", "own_space/deep/rules.py"),
        ("own_main", "rules = __import__('own_rules')", "own_rules.py"),
        ("own_main", "import importlib; rules = importlib.import_module('own_' + 'rules')", "own_rules.py"),
        ("own_main", "from own_star import *", "own_star/rules.py"),
        (
            "own_main",
            f"import sys; sys.path.insert(0, {LIB}); import own_lib as rules; del sys.path[0]",
            "lib/own_lib.py",
        ),
        (
            "own_folder.main",
            f"import runpy, types; rules = types.SimpleNamespace(**runpy.run_path({FAR}))",
            "far/rules.py",
        ),
        ("own_folder.main", "import own_rules as rules", "own_folder/own_rules.py"),
        ("own_package.main", "from . import rules", "own_package/rules.py"),
        ("own_package.main", "import own_package as rules", "own_package/__init__.py"),
    ],
)
def test_an_edit_to_an_imported_module_is_seen_and_run(tmp_path, entry, imports, helper):
    main = {f"{entry.replace('.', '/')}.py": f"{imports}\ndef limit(): return rules.LIMIT"}
    write(tmp_path, {"own_between.py": "import own_rules as rules", "own_package/__init__.py": ""} | main)
    write(tmp_path, {"own_star/__init__.py": "__all__ = ['rules']"})
    loaded = []
    for limit in (1, 2, 1):
        write(tmp_path, {helper: f"LIMIT = {limit}"})
        loaded.append(import_callable(f"{entry}:limit", tmp_path, "here"))
        assert loaded[-1].value() == limit
    assert loaded[0].edition == loaded[2].edition != loaded[1].edition


def test_another_folder_line_ending_or_neighbour_is_the_same_code(tmp_path):
    source = "import json, yaml\nimport own_rules\ndef limit(): return own_rules.__file__\n"
    write(tmp_path / "a", {"own_main.py": source, "own_rules.py": ""})
    write(tmp_path / "b", {"own_main.py": source.replace("\n", "\r\n"), "own_rules.py": "", "plot.py": ""})
    first, second = (import_callable("own_main:limit", tmp_path / name, "here") for name in "ab")
    assert first.edition == second.edition
    assert second.value() == str(tmp_path / "b/own_rules.py")
