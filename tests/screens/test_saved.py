import csv
import io
import json
from dataclasses import replace

import PIL.Image
import pytest
from hypothesis import given
from hypothesis import strategies as st

import axis
from axis.errors import InputError
from axis.screens.hierarchy import Hierarchy
from axis.screens.images import SENT_BYTES, Image
from axis.screens.json_trees import parse_json
from axis.screens.saved import read_hierarchy
from axis.screens.screen import Element, Screen
from axis.screens.settling import unpainted
from axis.screens.uiautomator import as_xml, parse_xml
from tests.lab import SHARED

DUMP = """<?xml version='1.0' encoding='UTF-8' standalone='yes' ?><hierarchy rotation="0">
<node bounds="[0,0][1440,3120]" class="android.widget.FrameLayout">
  <node bounds="[0,200][1440,400]" class="android.widget.LinearLayout" clickable="true">
    <node bounds="[40,220][800,380]" class="android.widget.TextView" text="Pay &amp; 走"/>
  </node>
  <node bounds="[0,400][200,600]" class="android.widget.Switch" content-desc="Alerts" checkable="true"/>
  <node bounds="[0,0][0,0]" text="Empty"/><node bounds="[0,900][50,800]" text="Inverted"/>
  <node bounds="[0,0][90,90]" text="Hidden" visible-to-user="false"/>
</node></hierarchy>"""


def blank(width, height):
    return Image(b"", "png", width, height)


def read(tmp_path, content):
    data = (
        content
        if isinstance(content, bytes)
        else (content if isinstance(content, str) else json.dumps(content)).encode()
    )
    (tmp_path / "tree").write_bytes(data)
    return read_hierarchy(tmp_path / "tree")


def test_a_dump_is_listed_and_scaled_with_its_image():
    image = Image.from_picture(PIL.Image.new("RGB", (1440, 3120)), "jpeg")
    screen = parse_xml(DUMP).over(image).canonical()
    assert (screen.image.width, screen.image.height, len(screen.elements)) == (1080, 2340, 7)
    assert screen.elements[1].bounds == (0, 150, 1080, 300)
    assert screen.listing.split("\n") == [
        '[1] LinearLayout "Pay & 走" (clickable)',
        '[2] TextView "Pay & 走"',
        '[3] Switch "Alerts" (off)',
    ]


@pytest.mark.parametrize(
    "saved",
    [
        f"{DUMP}UI hierchary dumped to: /dev/tty\n",
        f"java.io.FileNotFoundException: theme.xml\n\tat Io.open\n{DUMP}",
        DUMP.encode("utf-8-sig"),
        DUMP.replace("\n", "\r\n").encode("utf-16"),
        DUMP.encode("utf-16-le"),
        {"value": DUMP},
    ],
    ids=["tty", "noise", "bom", "utf-16", "utf-16-bare", "webdriver"],
)
def test_however_a_dump_was_saved_it_reads_the_same(tmp_path, saved):
    assert read(tmp_path, saved) == parse_xml(DUMP)


def test_invalid_references_are_mended():
    text = "&#55357;&#56832; &#x1F600; &#0;&#55357; \x01 &#99999999; &amp;#0;"
    (element,) = parse_xml(f'<hierarchy><node text="{text}" bounds="[0,0][1,1]"/></hierarchy>').elements
    assert element.text == "😀 😀 \ufffd\ufffd \ufffd \ufffd &#0;"


BOX = {"x_min": 10, "x_max": 110, "y_min": 20, "y_max": 60}
PAY = {"class": "Button", "text": "Pay", "clickable": True}
RICO = {
    "bounds": [0, 0, 500, 1000],
    "children": [None, PAY | {"bounds": [10, 20, 110, 60], "content-desc": [None]}],
}


@pytest.mark.parametrize(
    "tree",
    [
        '<hierarchy><Button text="Pay" clickable="true" bounds="[10,20][110,60]"/><Toast/></hierarchy>',
        {"views": [PAY | {"bounds": [[10, 20], [110, 60]], "parent": 1}, {"parent": -1, "text": None}]},
        RICO,
        {"activity_name": "a/.B", "activity": {"root": RICO}},
        [
            {
                "class_name": "Button",
                "text": "Pay",
                "is_clickable": True,
                "is_enabled": None,
                "bbox_pixels": BOX,
            }
        ],
        [PAY | {"bbox": {"x_min": 0.02, "x_max": 0.22, "y_min": 0.02, "y_max": 0.06}, "bbox_pixels": None}],
        [PAY | {"bbox": BOX}, {"text": "Gone", "is_visible": False, "bbox": BOX}],
    ],
    ids=["appium", "droidbot", "rico-semantic", "rico", "android-world", "fractions", "hidden"],
)
def test_every_dialect_gives_the_same_element(tmp_path, tree):
    (element,) = read(tmp_path, tree).over(blank(500, 1000)).listed.values()
    assert replace(element, depth=0) == Element((10, 20, 110, 60), "Pay", class_name="Button", clickable=True)


@pytest.mark.parametrize(
    ("windows", "image", "scale"),
    [
        ([(0, 0, 1080, 2187)], (1080, 2400), 1),  # no navigation bar
        ([(27, 651, 1053, 1569)], (1080, 2220), 1),  # a dialog
        ([(0, 0, 272, 294)], (1920, 1080), 1),  # a pop-up
        ([(0, 0, 1080, 132), (0, 0, 1080, 2400)], (1080, 2400), 1),  # the status bar first
        ([(0, 0, 1080, 5000)], (1080, 2400), 1),  # a long page
        ([(0, 0, 1440, 2560)], (540, 960), 0.375),
        ([(0, 0, 1440, 2392)], (540, 960), 0.375),
        ([(40, 600, 1040, 1600)], (540, 1200), 0.5),
        ([(0, 0, 2088, 1080)], (1080, 540), 0.5),
        ([(0, 0, 360, 800)], (1080, 2400), 3),
    ],
)
def test_bounds_are_scaled_only_when_the_image_was(windows, image, scale):
    screen = Hierarchy(tuple(map(Element, windows))).over(blank(*image))
    assert screen.elements[0].bounds == tuple(round(number * scale) for number in windows[0])


def test_a_rotated_tree_is_refused():
    with pytest.raises(InputError, match="rotated"):
        Hierarchy((Element((0, 0, 2400, 1080)),)).over(blank(1080, 2400))


NODE = '<node bounds="[0,0][1,1]"'
REFUSED = {
    "it reads 'ERROR": "ERROR: could not get idle state.",
    "not valid XML": DUMP[:200],
    "no nodes under": "<hierarchy/>",
    "node 1: bounds is '0,0": '<hierarchy><node bounds="0,0,1,1"/></hierarchy>',
    "entities": f'<!DOCTYPE a [<!ENTITY b "c">]><hierarchy>{NODE} text="&b;"/></hierarchy>',
    "not the XML of Android, iOS or OSWorld": "<project/>",
    "iOS application has no size": "<AppiumAUT><XCUIElementTypeApplication/></AppiumAUT>",
    "more than 20,000 nodes": f"<hierarchy>{f'{NODE}/>' * 20_001}</hierarchy>",
    "over 250 levels": f"<hierarchy>{f'{NODE}>' * 251}{'</node>' * 251}</hierarchy>",
    "250 levels deep": '{"bounds": [0,0,1,1], "children": [' * 5000,
    "limit of 20 MB": " " * 20_000_001,
    "not valid JSON": '{"views": [',
    "not a DroidBot state": {"name": "a"},
    "own ancestors": {"views": [{"parent": -1}, {"parent": 1}]},
    "node 1: bounds is .nan": '{"bounds": [NaN, 0, 1, 1]}',
    "no element has a box": [{"text": "a"}],
}


@pytest.mark.parametrize("cause", REFUSED)
def test_what_is_no_tree_is_refused_with_the_cause(tmp_path, cause):
    with pytest.raises(InputError, match=f"tree.*{cause}"):
        read(tmp_path, REFUSED[cause])


WORDS = st.text(
    st.characters(exclude_categories=["Cs", "Cc", "Cn"]) | st.sampled_from("\n\t\r<&\"'"), max_size=12
)
ELEMENTS = st.builds(
    Element,
    st.tuples(*[st.integers(-9999, 9999)] * 4),
    **dict.fromkeys(("text", "description", "hint", "resource_id"), WORDS),
    **dict.fromkeys(("clickable", "enabled", "visible", "selected", "third_party"), st.booleans()),
    depth=st.integers(0, 4),
    checked=st.none() | st.booleans(),
)


@given(st.lists(ELEMENTS, min_size=1, max_size=8), WORDS)
def test_any_tree_survives_being_written_and_read(elements, activity):
    tree = []
    for element in elements:
        tree.append(replace(element, depth=min(element.depth, tree[-1].depth + 1 if tree else 0)))
    assert parse_xml(as_xml(Screen(blank(9, 9), tuple(tree), activity))) == Hierarchy(tuple(tree), activity)


KEYS = [
    "views",
    "activity",
    "root",
    "bounds",
    "children",
    "parent",
    "bbox",
    "bbox_pixels",
    "text",
    "value",
    *BOX,
]
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=4),
    max_leaves=15,
)
DAMAGED = st.builds(
    lambda at, cut, new: DUMP[:at] + new + DUMP[at + cut :],
    st.integers(0, len(DUMP)),
    st.integers(0, 30),
    st.text(max_size=5),
)


@given(st.tuples(st.just(parse_json), JSON.map(json.dumps)) | st.tuples(st.just(parse_xml), DAMAGED))
def test_any_input_gives_a_screen_or_a_message(sample):
    parse, text = sample
    try:
        screen = parse(text, "tree").over(blank(1440, 3120), "tree")
    except InputError as error:
        assert str(error).startswith("tree")
    else:
        assert len(parse_xml(as_xml(screen)).elements) == len(screen.elements)


@pytest.mark.parametrize("name", ["q.\ufb90", "a.b$c", "0.o", "a.é\u200e"])
def test_an_obfuscated_class_is_no_xml_name_and_is_read(name):
    xml = (
        f'<hierarchy><{name} class="{name}" bounds="[0,0][9,9]"><{name} class="{name}"/></{name}></hierarchy>'
    )
    assert [(each.class_name, each.depth) for each in parse_xml(xml).elements] == [(name, 0), (name, 1)]


@pytest.mark.parametrize("kind", ["png", "jpeg"])
def test_a_warning_printed_before_a_picture_is_skipped(kind):
    image = Image.from_picture(PIL.Image.new("RGB", (50, 90)), kind)
    assert Image.from_bytes(b"[Warning] Multiple displays were found.\r\n" + image.data) == image


@pytest.mark.parametrize(
    ("platform", "size", "sent"),
    [
        ("android", (3840, 1080), (2400, 675)),
        ("unknown", (1440, 3120), (1080, 2340)),
        ("unknown", (3840, 1080), (3840, 1080)),
        ("desktop", (3200, 1800), (2560, 1440)),
        ("web", (640, 6400), (512, 5120)),
    ],
)
def test_a_wide_screen_keeps_more_pixels_than_a_phone(platform, size, sent):
    image = Image.from_picture(PIL.Image.new("1", size))
    screen = Screen(image, (Element((0, 0, *size)),), platform=platform).canonical()
    assert (screen.image.width, screen.image.height) == sent == screen.elements[0].bounds[2:]
    assert screen.canonical().image is screen.image


@pytest.mark.parametrize("kind", ["png", "jpeg", "webp"])
def test_an_image_is_told_by_its_bytes(tmp_path, kind):
    PIL.Image.new("RGB", (50, 90)).save(tmp_path / "screen.png", kind)
    assert Image.read(tmp_path / "screen.png").data_url.startswith(f"data:image/{kind};")


def test_a_rotation_tag_is_applied_since_providers_differ_on_it():
    exif, buffer = PIL.Image.Exif(), io.BytesIO()
    exif[0x0112] = 6
    PIL.Image.new("RGB", (90, 50)).save(buffer, "jpeg", exif=exif)
    image = Image.from_bytes(buffer.getvalue())
    assert (image.width, image.height, image.open().size) == (50, 90, (50, 90))


def test_noise_is_brought_under_the_providers_byte_limit():
    bands = [PIL.Image.effect_noise((1080, 2400), 80) for _ in range(3)]
    image = Image.from_picture(PIL.Image.merge("RGB", bands))
    assert len(image.data) > SENT_BYTES >= len(image.canonical().data)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("\ufffdPNG\r\n".encode("utf-16"), "PowerShell"),
        (b"GIF89a", "not a whole PNG"),
        (Image.from_picture(PIL.Image.new("1", (8000, 8000))).data, "50,000,000 pixels"),
    ],
    ids=["text", "gif", "huge"],
)
def test_what_is_no_screenshot_is_refused(data, cause):
    with pytest.raises(InputError, match=cause):
        Image.from_bytes(data)


@pytest.mark.skipif(not SHARED.is_dir(), reason="The real captures are in ../shared.")
@pytest.mark.parametrize(("kind", "total"), [("screens", 24), ("hierarchies", 8)])
def test_every_real_capture_loads_with_its_counts(kind, total):
    folder = SHARED / "data" / kind
    rows = list(csv.DictReader((folder / "SOURCES.tsv").read_text().splitlines(), delimiter="\t"))
    assert len(rows) == total
    for row in rows:
        (path,) = (path for path in folder.iterdir() if path.stem == row["name"])
        screen = axis.show_case(path).screen
        counts = len(screen.elements), sum(element.clickable for element in screen.elements)
        assert counts == (int(row["node_count"]), int(row["clickable_count"])), path
        roots = " ".join("[{},{}][{},{}]".format(*each.bounds) for each in screen.elements if each.depth == 0)
        assert roots == ("[0,0][540,960]" if "SCALED" in row["quirk"] else row["root_bounds"]), path
        if path.is_dir() and unpainted(screen):
            assert "MISMATCH" in row["quirk"] or "mid-animation" in row["quirk"], path
