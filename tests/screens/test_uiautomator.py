import io
from xml.sax.saxutils import quoteattr

import PIL.Image
import pytest
from hypothesis import given
from hypothesis import strategies as st

from axis.errors import InputError
from axis.screens.images import Image
from axis.screens.screen import Screen
from axis.screens.uiautomator import parse_hierarchy

DUMP = """<?xml version='1.0' encoding='UTF-8' standalone='yes' ?><hierarchy rotation="0">
<node bounds="[0,0][1440,3120]" class="android.widget.FrameLayout">
  <node bounds="[0,200][1440,400]" class="android.widget.LinearLayout" clickable="true">
    <node bounds="[40,220][800,380]" class="android.widget.TextView" text="Pay &amp; go"/>
  </node>
  <node bounds="[0,400][200,600]" class="android.widget.Switch" content-desc="Alerts" checkable="true"/>
  <node bounds="[0,0][0,0]" text="Hidden"/>
</node></hierarchy>UI hierchary dumped to: /dev/tty"""


def test_a_dump_is_listed_and_scaled_with_its_image():
    buffer = io.BytesIO()
    PIL.Image.new("RGB", (1440, 3120)).save(buffer, "jpeg")
    screen = Screen(Image.from_bytes(buffer.getvalue()), parse_hierarchy(DUMP)).canonical()
    assert (screen.image.width, screen.image.height, len(screen.elements)) == (1080, 2340, 5)
    assert screen.elements[1].bounds == (0, 150, 1080, 300)
    assert screen.listing.split("\n") == [
        '[1] LinearLayout "Pay & go" (clickable)',
        '[2] TextView "Pay & go"',
        '[3] Switch "Alerts" (off)',
    ]


@pytest.mark.parametrize(
    ("xml", "expected"),
    [
        ("ERROR: could not get idle state.", "not valid XML"),
        ("<hierarchy/>", "no nodes"),
        ('<hierarchy><node bounds="0,0,1,1"/></hierarchy>', "node 1: bounds"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><hierarchy/>', "entities"),
    ],
)
def test_what_is_no_dump_is_refused(xml, expected):
    with pytest.raises(InputError, match=expected):
        parse_hierarchy(xml)


@given(
    st.text(st.characters(exclude_categories=["Cs", "Cc", "Cn"])), st.tuples(*[st.integers(-9999, 9999)] * 4)
)
def test_text_and_bounds_survive(text, bounds):
    box = "[{},{}][{},{}]".format(*bounds)
    (element,) = parse_hierarchy(f'<hierarchy><node text={quoteattr(text)} bounds="{box}"/></hierarchy>')
    assert (element.text, element.bounds) == (text, bounds)
