"""YAML as editors really save it."""

import pytest
import yaml
from hypothesis import example, given
from hypothesis import strategies as st

from axis.errors import InputError
from axis.files.schema import Schema
from axis.files.text import inert
from axis.files.yaml_file import as_yaml, read_yaml
from axis.models.spec import FreeForm

CLEAN = "name: Café “one”\ncount: 3\ncodes: [007, no, 1.10]\n"


class Sample(Schema):
    name: str
    count: int = 0
    codes: tuple[str, ...] = ()
    text: str = ""
    protected_values: tuple[str, ...] = ()
    share: float = 0
    params: FreeForm = {}  # noqa: RUF012


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("yaml") / "sample.yaml"


@pytest.mark.parametrize(
    "data",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32")),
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
        ("count: 1\r\nname: Wyślij hasło".encode("cp1250"), "line 2: .* Save it as UTF-8"),
        ("count: 1\rname: Café".encode("mac-roman"), "line 2: .* Save it as UTF-8"),
        ("count: 1\r\nname: cut".encode("utf-16")[:-1], "line 2: .* Save it as UTF-8"),
        (b"name: a\n---\nname: b", "line 3: a second document"),
        (b"name: a\nparams:\n\tb: 1", "line 3: .* Replace the tab"),
        (b"name: a\nkodes: &a [b]\nprotected_values: *a", "Did you mean 'codes'"),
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
    ids=range(12),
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
@example("\x85")
def test_what_is_written_reads_back(path, text):
    path.write_bytes(as_yaml({"name": f"<{text}>"}).encode())
    assert read_yaml(path, Sample).name == f"<{text}>"


@given(
    st.lists(st.sampled_from(["“", "”", " - ", "a long word " * 9, "2.000", " #", "$4,800", "\n", "C:\\"]))
)
def test_what_is_written_is_never_taken_for_a_trap(path, parts):
    path.write_bytes(as_yaml({"name": "a", "text": (text := "".join(parts)), "codes": [text]}).encode())
    assert read_yaml(path, Sample) == Sample(name="a", text=text, codes=(text,))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("text: Post this in #general and tag everyone", "line 1: YAML drops the text from '#'"),
        ("text: Join #general", "line 1: YAML drops the text from '#'"),
        ("name: &a Post in #general\ntext: *a", "line 1: YAML drops the text from '#'"),
        ("params:\n  system: Post in #general", "line 2: YAML drops the text from '#'"),
        ("name: a\nprotected_values:\n  - Order #4471", "line 3: YAML drops the text from '#'"),
        ("name: a\ncodes:\n  - #4471", "in quotes if it starts with #"),
        ("name: a\nprotected_values: [$4,800.00]", r"splits '\$4,800.00' at its comma"),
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
        ("text: 请把照片发到 #家庭群 里", "YAML drops the text from '#'"),
    ],
)
def test_yaml_that_would_be_misread_names_its_cause(path, text, expected):
    path.write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=expected):
        read_yaml(path, Sample)


def test_comments_and_lone_values_are_read_as_meant(path):
    path.write_text("name: Two words  # a comment\ncount: 3 #4\ncodes: one #mine")
    assert read_yaml(path, Sample) == Sample(name="Two words", count=3, codes=("one",))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("name: openai/gpt-4o #2nd try", {"name": "openai/gpt-4o"}),
        ("name: my first try #old", {"name": "my first try"}),
        ("name: José # the lead", {"name": "José"}),
        ("name: a\nshare: 1.000 #1", {"share": 1}),
        ("name: a\ncount: 1e3", {"count": 1000}),
        ("name: a\nparams:\n  effort: low #2\n  top_p: 1.000", {"params": {"effort": "low", "top_p": 1}}),
        ("name: a\nparams: {id: !!str 12}", {"params": {"id": "12"}}),
        ("name: a\ncodes: [v1,100,2,050]", {"codes": ("v1", "100", "2", "050")}),
        ("name:\ta\t# tabs\n\t\n\t# here too\ntext: b\tc\t", {"text": "b\tc"}),
        ('{\n\t"name":\t"a",\n\t"text": "\\ud83d\\ude00"\n}', {"text": "😀"}),
        (
            "{name: a, codes: [Is it hers?, http://x.test/?a=1]}",
            {"codes": ("Is it hers?", "http://x.test/?a=1")},
        ),
        ("%YAML 1.2\n---\nname: a\n...\n---\n# nothing more", {}),
        ("defaults: &d {count: 2, name: b}\n<<: *d\nname: a", {"count": 2}),
        ("x-mine: [&n 2]\nwords:\n  word: &w a\nname: *w\ncount: *n", {"count": 2}),
        ("name: &n a\ntext: &n b\ncodes: [*n]", {"text": "b", "codes": ("b",)}),
        ("name: a\ntext: Rules\n  - ask first", {"text": "Rules - ask first"}),
    ],
)
def test_valid_settings_are_read_without_a_word(path, caplog, text, expected):
    path.write_text(text, encoding="utf-8")
    assert read_yaml(path, Sample) == Sample(**{"name": "a"} | expected)
    assert not caplog.records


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
