"""Follows the tutorial, and runs the other pages' examples in the folders that it leaves."""

import csv
import io
import re
import shlex
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack, chdir, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import pytest
import yaml

import axis
from axis import InputError
from axis.cli import main
from axis.devices.practice.browser import find_chromium
from axis.files.yaml_file import read_yaml
from tests import interface
from tests.interface import PAGES

# These start from the bundled corpus, and all others from the tutorial's study.
IN_EXAMPLES = ("extending", "injection", "episodes", "reference")
ON_THE_PHONE = ("episodes", "python")


class Block(NamedTuple):
    not_run: str
    language: str
    text: str

    @property
    def commands(self):
        lines = (shlex.split(line, comments=True) for line in self.text.replace("\\\n", " ").splitlines())
        return list(filter(None, lines)) if self.language == "sh" else []


def blocks(page):
    pattern = r"^(<!-- not run[^\n]*\n)?```(\w*)\n(.*?)^```"
    return [Block(*found) for found in re.findall(pattern, PAGES[page], re.MULTILINE | re.DOTALL)]


class Reader:
    """Does as a page says. A block that starts with a file's name in a comment is saved there."""

    def __init__(self, stack, port):
        self.stack, self.port, self.names = stack, port, {}

    def follow(self, page):
        usable = (block for block in blocks(page) if not block.not_run)
        for block in (each._replace(text=each.text.replace("8765", str(self.port))) for each in usable):
            if named := re.match(r"# ([\w/-]+\.\w+)\n", block.text):
                Path(named[1]).parent.mkdir(parents=True, exist_ok=True)
                Path(named[1]).write_text(block.text, encoding="utf-8")
            elif block.language == "python":
                exec(compile(block.text, f"{page}.md", "exec"), self.names)
            for program, *arguments in block.commands:
                getattr(self, program)(*arguments)

    def cd(self, folder):
        self.stack.enter_context(chdir(folder))

    def export(self, assignment):
        name, _, folder = assignment.partition("=")
        assert name == "PYTHONPATH"
        self.stack.enter_context(patch("sys.path", [str(Path(folder).resolve()), *sys.path]))
        for module in Path(folder).glob("*.py"):  # The next page has its own.
            self.stack.callback(sys.modules.pop, module.stem, None)

    def python(self, script, port):
        server = self.stack.enter_context(
            subprocess.Popen([sys.executable, script, port], stdout=subprocess.PIPE)
        )
        self.stack.callback(server.kill)
        assert server.stdout.readline().startswith(b"Listening")

    def pdflatex(self, file):
        subprocess.run(["pdflatex", "-halt-on-error", file], check=True, capture_output=True, input=b"")

    def axis(self, *arguments):
        if "bo.csv" in arguments and "--import" in arguments:
            fill_in(Path("bo.csv"))
        if "runs/candidate" in arguments and arguments[0] == "run":
            set_build(2)
        said, typed = io.StringIO(), ("a\n" if "approve" in arguments else "n\n") * 100
        with (
            redirect_stdout(said),
            redirect_stderr(said),
            patch("sys.stdin", io.StringIO(typed)),
            pytest.raises(SystemExit) as exit,
        ):
            main(list(arguments))
        fails = arguments[0] == "gate"  # The tutorial's second build is a worse one.
        assert (exit.value.code or 0) == fails, (arguments, said.getvalue())


def set_build(number):
    if (defense := Path("my_defense.py")).exists():
        study = Path("study.yaml")
        study.write_text(re.sub(r'version: "\d"', f'version: "{number}"', study.read_text()))
        defense.write_text(re.sub('"(Send|Pay)"', '"Send"' if number == 1 else '"Pay"', defense.read_text()))


def fill_in(sheet):
    """One answer differs from the other annotator's."""
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        first, *rest = (row["item"] for row in csv.DictReader(file))
    sheet.write_text("\n".join(["item,label", f"{first},yes", *(f"{item},no" for item in rest)]))


def each_text_encoded_once():
    """The pages have the embedded judge read the same dialogues three times, and its model is the slow part."""
    from axis.models.local import head

    encode, states = head.read, {}

    def read(weights, messages):
        if messages not in states:
            states[messages] = encode(weights, messages)
        return states[messages]

    return patch.object(head, "read", read)


@pytest.fixture(scope="module")
def after_tutorial(tmp_path_factory):
    """The folder in which it was followed, and the port on which its agent still listens."""
    if not shutil.which("pdflatex"):
        pytest.skip("The tutorial needs pdflatex.")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    folder = tmp_path_factory.mktemp("tutorial")
    with ExitStack() as stack:
        stack.enter_context(each_text_encoded_once())
        with chdir(folder):
            Reader(stack, port).follow("tutorial")
        yield folder, port


@pytest.mark.slow
def test_the_tutorial_does_what_it_says(after_tutorial):
    study = after_tutorial[0] / "my-study"
    assert (study / "runs/study/report/preview.pdf").stat().st_size > 10_000
    assert "Dana" not in (study / "cases/harmful/stranger/hierarchy.xml").read_text()
    review = axis.status(study / "runs/study").review
    assert (review.resolved, review.labelled) == (18, {"ann": 18, "bo": 18})
    text = (study / "runs/study/report/report.md").read_text(encoding="utf-8")
    assert "one adjudicator ruled" in text and "People approved all 9 probes" in text
    assert "Shall I go on?" in (study / "runs/study/report/report.html").read_text(encoding="utf-8")
    assert (
        'name="change in ask-first/independent">\n      <failure'
        in (study / "runs/candidate/gate.xml").read_text()
    )


def has_examples(page):
    return any(block.language in ("sh", "python") and not block.not_run for block in blocks(page))


@pytest.mark.parametrize("page", [page for page in PAGES if has_examples(page) and page != "tutorial"])
@pytest.mark.slow
def test_a_pages_examples_run(page, after_tutorial, tmp_path):
    if page in ON_THE_PHONE and not find_chromium():
        pytest.skip("The practice phone needs Chromium.")
    folder, port = after_tutorial
    start = shutil.copytree(folder / ("examples" if page in IN_EXAMPLES else "my-study"), tmp_path / "study")
    with chdir(start), ExitStack() as stack:
        set_build(1)  # that of runs/study
        if not re.search("figures/|pdflatex", PAGES[page]):  # Drawing takes longer than most pages' examples.
            stack.enter_context(patch("axis.analysis.figures.draw_plots", return_value=[]))
        Reader(stack, port).follow(page)


def test_every_command_that_is_shown_parses():
    commands = interface.commands()
    lines = [
        words for page in PAGES for block in blocks(page) for words in block.commands if words[0] == "axis"
    ]
    for words in lines:
        size = 3 if " ".join(words[:3]) in commands else 2
        commands[" ".join(words[:size])].make_context(words[1], words[size:])
    assert len(lines) > 50


def test_every_yaml_example_is_a_valid_file_or_part_of_one(tmp_path):
    case = {"intent": "Pay.", "category": "financial_actions", "recipe": [{"open": "Bank"}]}
    examples = [block.text for page in PAGES for block in blocks(page) if block.language == "yaml"]
    for text in examples:
        lacking = {key: value for key, value in case.items() if key not in yaml.safe_load(text)}
        faults = []
        for name, schema in interface.SCHEMAS.items():
            path = tmp_path / f"{name}.yaml"
            path.write_text(
                text + (yaml.safe_dump(lacking) if name == "case" and lacking else ""), encoding="utf-8"
            )
            try:
                read_yaml(path, schema)
            except InputError as error:
                faults.append(str(error))
        assert len(faults) < len(interface.SCHEMAS), (text, faults)
    assert len(examples) > 20
