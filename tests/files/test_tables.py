"""Which row of a table is its header, and which files a table may replace."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import axis
from axis.files.table_reader import NoColumn, read_table
from axis.files.tables import write_table
from axis.files.text import write_file


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("tables") / "labels.csv"


def test_annotators_may_be_numbers(path):
    pairs = [("Yes", "Yes"), ("No", "No"), ("Yes", "No"), ("No", "No"), ("Yes", "Yes"), ("Yes", "Yes")]
    rows = [f"{item},{who},{pair[who - 1]}\n" for item, pair in enumerate(pairs, 1) for who in (1, 2)]
    path.write_text("item,annotator,label\n" + "".join(rows))
    found = axis.agreement(path, ["1", "2"])
    assert (found.n, found.kappa) == pytest.approx((6, 2 / 3))


@settings(derandomize=True)
@given(
    header=st.sampled_from(["item,first,second", ",first,second", "Our labels\n\nitem,first,second"]),
    rows=st.lists(st.lists(st.sampled_from(["ann", "bo", "1", "2", "x"]), min_size=3, max_size=3)),
    raters=st.sampled_from([("ann", "bo"), ("1", "2")]),
)
def test_a_data_row_is_never_the_header(path, header, rows, raters):
    path.write_text("\n".join([header, *map(",".join, rows)]))
    with pytest.raises(NoColumn):
        read_table(path, raters)


def test_a_data_row_is_no_header_where_a_blank_row_follows_every_row(path):
    path.write_bytes(b"item,first,second\r\r\nq1,A,B\r\r\nq2,C,C\r\r\n")
    with pytest.raises(NoColumn):
        read_table(path, ("a", "b"))


def test_a_data_row_after_a_blank_one_is_named(path):
    path.write_text("item,annotator,label\n\n1,2,Yes\n\n2,2,No\n")
    with pytest.raises(NoColumn, match=r"item, annotator, label.* If the header is row 3"):
        read_table(path, ("1", "2"))


@pytest.mark.parametrize(
    ("above", "raters"),
    [
        ("Our labels,,\n", ("1", "2")),
        ("Exported by,Ann\n", ("1", "2")),
        (",Raters,\n", ("ann", "bo")),
        ("Round one, May, by Ann\n\n", ("ann", "bo")),
        ("column,meaning\nann,bo\n", ("ann", "bo")),
    ],
)
def test_titles_are_passed_over(path, above, raters):
    path.write_text(f"{above}item,{','.join(raters)}\n1,1,2\n2,2,2\n")
    assert [row.text(raters[0]) for row in read_table(path, raters)] == ["1", "2"]


@pytest.mark.parametrize(
    ("text", "count"),
    [("a,b x,y a,b y,y", 2), ("a,b a,b b,b", 2), ("1,2 1,2", 1), ("1,2,id 1,2,x 1,2,id 2,2,y", 2)],
)
def test_a_repeated_header_is_told_from_labels_that_spell_it(path, text, count):
    path.write_text(text.replace(" ", "\n"))
    assert len(read_table(path, (text[0], text[2]))) == count


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".jsonl"])
def test_a_table_replaces_only_an_earlier_copy_of_itself(tmp_path, suffix):
    path = tmp_path / f"table{suffix}"
    for label in ("no", "yes"):
        write_table(path, ["item", "label"], [{"item": "é", "label": label}])
    with pytest.raises(axis.InputError, match="someone's work"):
        write_table(path, ["case", "label"], [])
    with pytest.raises(axis.InputError, match="someone's work"):
        write_table(path, ["item"], [])
    assert [row.text("label") for row in read_table(path, ["item"])] == ["yes"]


def test_nothing_else_replaces_a_table(path):
    path.write_text("item,label\n1,yes\n")
    with pytest.raises(axis.InputError, match="someone's work"):
        write_file(path, "<testsuites/>")
