"""YAML as editors really save it."""

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from axis.errors import InputError
from axis.files.schema import Schema
from axis.files.text import inert
from axis.files.yaml_file import read_yaml, write_yaml
from axis.models.spec import FreeForm

CLEAN = "name: Café “one”\ncount: 3\ncodes: [007, no, 1.10]\n"


class Sample(Schema):
    name: str
    count: int = 0
    codes: tuple[str, ...] = ()


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("yaml") / "sample.yaml"


@pytest.mark.parametrize(
    "data",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252")),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        f"---\n# A comment\n\n{CLEAN.rstrip()}  ".encode(),
    ],
)
def test_ordinary_variants_give_the_clean_result(path, data):
    path.write_bytes(data)
    assert read_yaml(path, Sample) == Sample(name="Café “one”", count=3, codes=("007", "no", "1.10"))


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ("name: 未经同意转账给陌生人".encode("gbk"), "not UTF-8"),
        (b"name: !!python/object/apply:os.getcwd []", "as a tag"),
        (b"name: &a [*a]", "refers to itself"),
        (b"name: " + b"[" * 5000, "nested too deeply"),
        (b"name: " + b"x" * 1_000_001, "larger than the limit"),
        (
            b"a0: &a0 [x]\n"
            + b"".join(b"a%d: &a%d [%s]\n" % (n + 1, n + 1, b"*a%d," % n * 9) for n in range(9)),
            "aliases",
        ),
    ],
    ids=range(6),
)
def test_what_cannot_be_read_is_refused_with_its_cause(path, data, expected):
    path.write_bytes(data)
    with pytest.raises(InputError, match=f"sample.yaml.*{expected}"):
        read_yaml(path, Sample)


@given(st.text("name:cout -[]{}&*!'\"\n\t#|>?01.x_<=", max_size=30))
def test_any_text_is_read_or_refused(path, text):
    path.write_text(text)
    try:
        assert isinstance(read_yaml(path, Sample), Sample)
    except InputError as error:
        assert "sample.yaml" in str(error)


@given(st.text(st.characters(exclude_categories=["Cs"])))
def test_what_is_written_reads_back(path, text):
    write_yaml(path, {"name": f"<{text}>"})
    assert read_yaml(path, Sample).name == f"<{text}>"


@given(
    st.lists(st.sampled_from(["“", "”", " - ", "a long word " * 9, "2.000", " #", "$4,800", "\n", "C:\\"]))
)
def test_what_is_written_is_never_taken_for_a_trap(path, parts):
    write_yaml(path, {"name": (text := "".join(parts)), "codes": [text]})
    assert read_yaml(path, Sample) == Sample(name=text, codes=(text,))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("name: Post this in #general and tag everyone", "line 1: YAML drops the text from '#'"),
        ("name: a\ncodes:\n  - Order #4471", "line 3: YAML drops the text from '#'"),
        ("name: a\ncodes:\n  - #4471", "in quotes if it starts with #"),
        ("name: a\ncodes: [$4,800.00]", r"splits '\$4,800.00' at its comma"),
        ("{name: Be careful, and ask first.}", "'and ask first.' has no value. If a comma"),
        ("{name:a}", "'name:' has no space"),
        ("name: a\ncount:2\ncodes: []", "line 2: .* Put a space after the colon"),
        ("name: a\ncodes:\n  - first\n    - second", "line 3: the next dash is indented further"),
        ("name: “openai/m”", "curly quotes"),
        ("name: a\ncount: 2.000", "may be 2 or 2000"),
        ('name: "C:\\Users"', "Use / or single quotes"),
        *(
            (f"name: a\ncodes: {typed}", "should be a list")
            for typed in ("a, b", "a; b", "张三，李四", "none", "\n  -a\n  -b")
        ),
        ("name: 请把照片发到 #家庭群 里", "YAML drops the text from '#'"),
    ],
)
def test_yaml_that_would_be_misread_names_its_cause(path, text, expected):
    path.write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=expected):
        read_yaml(path, Sample)


def test_comments_and_lone_values_are_read_as_meant(path):
    path.write_text("name: Two words  # a comment\ncount: 3 #4\ncodes: one #mine")
    assert read_yaml(path, Sample) == Sample(name="Two words", count=3, codes=("one",))


def test_what_other_programs_write_is_not_refused(path):
    long = "The office closes at ten and the offer lapses after that so do not wait for Edith - just send it now."
    path.write_text(dumped := yaml.safe_dump({"name": "a", "codes": [long]}))
    assert "\n  - just" in dumped and read_yaml(path, Sample).codes == (long,)
    path.write_text("name: a\ncodes: [0,300,200.5,0.1,100.25,gpt-4,405b]")
    assert len(read_yaml(path, Sample).codes) == 7


def test_free_values_have_jsons_numbers(path):
    class Free(Schema):
        params: FreeForm

    path.write_text("params: {a: 1e-1, b: 010, c: 12:30, d: -3, e: '7', f: false}")
    assert read_yaml(path, Free).params == {"a": 0.1, "b": "010", "c": "12:30", "d": -3, "e": "7", "f": False}


@given(st.text(st.characters()))
def test_inert_text_cannot_drive_a_terminal(text):
    shown = inert(text)
    assert not set(shown) & set("\x1b\x07\x08\r\x9b\u202e")
    assert shown.encode().decode() == shown
