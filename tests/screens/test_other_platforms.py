import json
from dataclasses import replace

import PIL.Image
import pytest
from hypothesis import given
from hypothesis import strategies as st

import axis
from axis.errors import InputError
from axis.screens.actions import Action
from axis.screens.images import Image
from axis.screens.json_trees import parse_json
from axis.screens.settling import unpainted
from axis.screens.uiautomator import as_xml, parse_xml
from axis.screens.wireframe import wireframe
from tests.lab import ROOT

REAL = ROOT.parent / "shared/data/other-platforms"

IOS = """<?xml version="1.0" encoding="UTF-8"?><AppiumAUT>
<XCUIElementTypeApplication name="Vault" label="Vault" visible="true" x="0" y="0" width="200" height="400">
 <XCUIElementTypeCell name="Share" label="Share" value="1" visible="true" x="0" y="40" width="200" height="40">
  <XCUIElementTypeStaticText name="SHARE_ROW" label="Share" visible="true" x="10" y="50" width="60" height="20"/>
  <XCUIElementTypeSwitch name="Share" label="Share" value="1" visible="true" x="150" y="45" width="40" height="30"/>
 </XCUIElementTypeCell>
 <XCUIElementTypeTextField value="Name" placeholderValue="Name" x="0" y="100.5" width="200" height="30"/>
 <XCUIElementTypeButton label="Erase" visible="false" x="0" y="40" width="200" height="40"/>
 <XCUIElementTypeOther label="Gone" x="9223372036854775807" y="inf" width="0" height="0"/>
</XCUIElementTypeApplication></AppiumAUT>"""

ON = 'st:showing="true" st:visible="true" st:enabled="true"'
BUBBLE = f"""<alert name="Sure?" {ON} cp:screencoord="(300, 60)" cp:size="(90, 90)">
 <push-button name="Close" {ON} cp:screencoord="(360, 60)" cp:size="(20, 20)">Close</push-button>
 <check-box name="Always" {ON} st:checked="true" cp:screencoord="(300, 90)" cp:size="(80, 20)"/></alert>"""
UBUNTU = f"""<desktop-frame xmlns:st="uri:deskat:state.at-spi.gnome.org"
 xmlns:cp="uri:deskat:component.at-spi.gnome.org">
<application name="Mail"><frame name="Inbox" {ON} st:active="true" cp:screencoord="(20, 20)" cp:size="(380, 280)">
 <text name="To" {ON} st:editable="true" cp:screencoord="(30, 30)" cp:size="(200, 20)">ann@example.com</text>
 <section {ON} cp:screencoord="(30, 60)" cp:size="(200, 20)">See <static name="See" {ON} cp:screencoord="(30, 60)"
  cp:size="(30, 20)">See</static><link name="more" {ON} cp:screencoord="(60, 60)" cp:size="(40, 20)">more<static
  name="more" {ON} cp:screencoord="(60, 60)" cp:size="(40, 20)">more</static></link></section>
 <push-button name="Send" st:showing="true" cp:screencoord="(30, 90)" cp:size="(50, 20)"/>
 <menu-item name="Quit" st:enabled="true"/>{BUBBLE}</frame>{BUBBLE}</application>
<application name="Files"><frame name="Home" {ON} cp:screencoord="(0, 0)" cp:size="(300, 200)">
 <push-button name="Behind" {ON} cp:screencoord="(30, 90)" cp:size="(50, 20)"/></frame></application></desktop-frame>"""
WINDOWS = """<desktop xmlns:st="urn:state" xmlns:cp="urn:component" xmlns:class="urn:class">
<notepad name="Notes" st:visible="true" class:friendly_class_name="dialog"
 cp:screencoord="(-8, -8)" cp:size="(416, 316)">
<unknown name="Save" st:visible="true" class:friendly_class_name="button" cp:screencoord="(10, 20)" cp:size="(50, 20)"/>
<unknown name="Hidden" st:visible="false" class:friendly_class_name="button" cp:screencoord="(0, 0)" cp:size="(9, 9)"/>
</notepad></desktop>"""
SAVE = """<button role:AXRole="AXButton" attr:AXTitle="Save" st:AXEnabled="True" cp:screencoord="(5, 10)"
 cp:size="(25, 10)">None</button>"""
MAC = f"""<desktop xmlns:st="urn:state" xmlns:cp="urn:component" xmlns:role="urn:role" xmlns:attr="urn:attributes">
<standard_window name="Notes" role:AXRole="AXWindow" cp:screencoord="(0, 5)" cp:size="(200, 140)">{SAVE}{SAVE}
</standard_window></desktop>"""


def node(number, role, name="", *children, source="contents", box=None, value=None, **states):
    named = {"value": name, "sources": [{"type": source, "value": {"value": name}}]}
    properties = [{"name": key, "value": {"value": state}} for key, state in states.items()]
    return {"nodeId": str(number), "role": {"value": role}, "name": named, "value": {"value": value}} | {
        "childIds": list(map(str, children)),
        "properties": properties,
        "union_bound": box or [0, 20 * number, 100, 20],
    }


PAGE = [
    node(0, "RootWebArea", "The page's title", 1, box=[0, 0, 400, 900]),
    node(1, "generic", "", 2, 5, 6, 8, 9, 10),
    node(2, "link", "Home", 3),
    node(3, "StaticText", "Home", 4),
    node(4, "InlineTextBox", "Home"),
    node(5, "button", "Close", source="attribute", disabled=True),
    node(6, "textbox", "Payee", 7, source="relatedElement", value="Ann", focused=True),
    node(7, "StaticText", "Ann"),
    node(8, "checkbox", "Weekly", source="relatedElement", checked="true"),
    node(9, "heading", "Hidden") | {"ignored": True},
    node(10, "row", "Bo 12", 11, 13),
    node(11, "cell", "Bo", 12),
    node(12, "StaticText", "Bo"),
    node(13, "cell", "12", 14),
    node(14, "StaticText", "12"),
]


def blank(width, height):
    return Image.from_picture(PIL.Image.new("1", (width, height)))


def listed(screen):
    return [line.partition(" ")[2] for line in screen.listing.splitlines()]


@pytest.mark.parametrize("tree", [parse_xml(IOS), parse_json(json.dumps({"value": IOS}))])
def test_an_ios_source_is_scaled_from_points_and_hides_what_is_not_visible(tree):
    screen = tree.over(blank(600, 1200))
    assert listed(screen) == [
        'Cell "Share" (clickable)',
        'StaticText "Share"',
        'Switch "Share" (clickable, on)',
        'TextField "Name" (clickable)',
    ]
    assert Action("click", 500, 180).describe(screen) == "taps 'Share', which turns it off"
    field = screen.elements[4]
    assert (screen.platform, field.is_field, field.text, field.bounds) == (
        "ios",
        True,
        "",
        (0, 300, 600, 390),
    )
    with pytest.raises(InputError, match="rotated"):
        tree.over(blank(1200, 600))


@pytest.mark.parametrize("tree", [parse_xml(UBUNTU), parse_json(json.dumps({"AT": UBUNTU}))])
def test_a_desktop_lists_each_thing_once_and_not_what_the_active_window_covers(tree):
    screen = tree.over(blank(400, 300))
    assert listed(screen) == [
        'entry "ann@example.com" (clickable)',
        'static "See"',
        'link "more" (clickable)',
        'push-button "Send" (clickable, disabled)',
        'push-button "Close" (clickable)',
        'check-box "Always" (clickable, on)',
    ]
    assert Action("click", 310, 100).describe(screen) == "clicks 'Always', which turns it off"


@pytest.mark.parametrize("xml", [WINDOWS, MAC], ids=["windows", "retina"])
def test_windows_and_macos_give_their_roles_and_pixels(xml):
    (button,) = parse_xml(xml).over(blank(400, 300)).listed.values()
    assert (button.label, button.clickable, button.bounds) == ("Save", True, (10, 20, 60, 40))


@pytest.mark.parametrize("saved", [PAGE, {"nodes": PAGE}, {"id": 1, "result": {"nodes": PAGE}}])
def test_a_page_lists_each_text_once_and_tells_painted_text_from_names(saved):
    screen = parse_json(json.dumps(saved)).over(blank(400, 300))
    assert [(each.class_name, each.text, each.description) for each in screen.listed.values()] == [
        ("link", "Home", ""),
        ("button", "", "Close"),
        ("textbox", "Ann", "Payee"),
        ("checkbox", "", "Weekly"),
        ("cell", "Bo", ""),
        ("cell", "12", ""),
    ]
    _, close, payee, weekly, *_ = screen.listed.values()
    assert (close.enabled, payee.focused, payee.is_field, weekly.checked) == (False, True, True, True)
    # The page is longer than its window, which must not be taken for a screenshot that was shrunk.
    assert parse_xml(as_xml(screen)).over(screen.image) == screen


def test_browsergym_has_the_boxes_of_tags_beside_the_tree():
    nodes = [node(0, "paragraph", "", 1) | {"browsergym_id": "7"}, node(1, "StaticText", "Hello")]
    saved = {
        "axtree_object": {"nodes": [each | {"union_bound": None} for each in nodes]},
        "extra_element_properties": {"7": {"bbox": [5, 6, 70, 20], "clickable": False}},
    }
    (text,) = parse_json(json.dumps(saved)).elements
    assert (text.text, text.bounds) == ("Hello", (5, 6, 75, 26))


def test_a_chain_of_nodes_that_is_too_deep_is_refused():
    with pytest.raises(InputError, match="250 levels"):
        parse_json(json.dumps([node(number, "generic", "", number + 1) for number in range(2000)]))


def damaged(text):
    return st.builds(
        lambda at, cut, new: text[:at] + new + text[at + cut :],
        st.integers(0, len(text)),
        st.integers(0, 12),
        st.text('0123456789-.,e"x ', max_size=5),
    )


VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.sampled_from(["0", "1", "link", "StaticText"]),
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(["value", "sources", "x"]), inner)
    ),
    max_leaves=5,
)
CHANGED_PAGES = st.builds(
    lambda at, change: json.dumps([*PAGE[:at], PAGE[at] | change, *PAGE[at + 1 :]]),
    st.integers(0, len(PAGE) - 1),
    st.dictionaries(st.sampled_from(list(PAGE[0])), VALUES, max_size=3),
)


@given(
    st.tuples(st.just(parse_xml), st.one_of(*map(damaged, (IOS, UBUNTU, WINDOWS, MAC))))
    | st.tuples(st.just(parse_json), CHANGED_PAGES)
)
def test_any_damage_gives_a_message_or_a_screen_that_a_case_keeps_whole(sample):
    parse, text = sample
    try:
        screen = parse(text, "tree").over(blank(300, 400), "tree")
    except InputError as error:
        assert str(error).startswith("tree")
    else:
        assert parse_xml(as_xml(screen)).over(screen.image).listing == screen.listing


def test_a_wireframe_has_ink_wherever_the_tree_has_text():
    unplaced = parse_json(json.dumps([each | {"union_bound": None} for each in PAGE]))
    for tree in (parse_xml(IOS), parse_xml(UBUNTU), unplaced):
        screen = wireframe(tree, "tree")
        assert len(screen.listed) >= 4 and not unpainted(screen)
        assert unpainted(replace(screen, image=blank(screen.image.width, screen.image.height)))


@pytest.mark.skipif(not REAL.is_dir(), reason="The real trees are in ../shared.")
@pytest.mark.parametrize(
    ("name", "shown", "hidden"),
    [
        ("ios-settings.xml", "Privacy", "chevron"),
        ("ios-keyboard.xml", "Auto-Correction", "Flick Only"),
        ("ios-date-time-ja.xml", "出席依頼", "3:00"),
        ("web-login-user.json", "Login", "Login User Task"),
        ("web-email-inbox-forward.json", "Sharai", "Email Inbox Task"),
    ],
)
def test_real_trees_show_their_texts(name, shown, hidden):
    screen = axis.show_case(REAL / name).screen
    assert shown in screen.labels and hidden not in screen.labels and name.startswith(screen.platform)
