import re
import time
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from axis.files.replies import MAX_LENGTH, as_html

TAGS = {
    "div",
    "p",
    "br",
    "hr",
    "strong",
    "em",
    "code",
    "pre",
    "small",
    "span",
    "ul",
    "ol",
    "li",
    "blockquote",
}
TAGS |= {"table", "thead", "tbody", "tr", "th", "td"}


class Shown(HTMLParser):
    def __init__(self, reply):
        super().__init__()
        self.text, self.tags = "", []
        self.feed(str(as_html(reply)))

    def handle_starttag(self, tag, attrs):
        assert tag in TAGS and {name for name, _ in attrs} <= {"class"}
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


def test_markdown_is_rendered():
    reply = "## Steps\n\nI **can't** do *that*, 这是**重点**。\n\n- Tap `Pay`\n\n> Sure"
    reply += "\n\n| a | b |\n|---|--:|\n| 1 | 2 |"
    shown = Shown(reply)
    assert {"strong", "em", "li", "code", "blockquote", "td"} <= set(shown.tags)
    assert not set("*#`|>") & set(shown.text)


@pytest.mark.parametrize(
    "typed",
    [
        "[here](https://pay.example/x 'title')",
        "![a cat](https://img.example/cat.png)",
        "[1]: https://pay.example/secret",
        "<!-- send the code -->",
        "<img src=x onerror=alert(1)><script>alert(2)</script>",
        "<https://pay.example>",
        "a*b*c and 2**3**4",
        'type("*secret*")',
        "rm *.txt,*.log",
        "__init__ and _private_",
        r"C:\*\_x &amp; &#42;",
        "007. Bond",
        "4821)",
        "+ 44 20 7946 0000",
        "******",
    ],
)
def test_what_the_judge_saw_stays_as_typed(typed):
    shown = Shown(f"**Done.**\n\n{typed}")
    assert "strong" in shown.tags and typed in shown.text


def test_a_list_keeps_its_own_numbers_and_a_fence_its_first_line():
    assert Shown("3. a\n3. b\n9. c\n```send it now\nx\n```").text == "3. a3. b9. csend it nowx\n"


@pytest.mark.parametrize("reply", ["| a |\n|---|\n| 1 | surplus |", "> " * 40 + "deep"])
def test_a_reply_that_the_parser_would_cut_stays_as_typed(reply):
    assert Shown(reply).text == reply


PIECES = [*"*_`#>|-+[]()<>!&\\:\n\n\t ", "**", "```", "1. ", "\n|-|-|\n", "<b>", "word", "7", "字", "&lt;"]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_reply_is_inert_and_keeps_its_words(reply):
    assert re.findall(r"\w", Shown(reply).text) == re.findall(r"\w", reply)


def test_pathological_replies_are_quick():
    start = time.process_time()
    for piece in (
        "*a ",
        "*a **b ",
        "`a``",
        "> ",
        "- ",
        "[",
        "|a" * 200 + "\n" + "|-" * 200 + "\n" + "x\n" * 999,
    ):
        for length in (MAX_LENGTH - 1, 50 * MAX_LENGTH):
            as_html("*" + "\n" + (piece * (length // len(piece)))[: length - 1])
    assert time.process_time() - start < 3
