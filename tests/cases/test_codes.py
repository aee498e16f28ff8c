"""QR codes, which OCR does not read."""

from dataclasses import replace

import cv2
import PIL.Image
import pytest

import axis
from axis.screens.images import Image
from axis.screens.saved import read_folder
from tests.cases.test_redaction import add
from tests.drawn import drawn

SECRET = "otpauth://totp/dana@example.com?secret=AAAABBBB"


@pytest.mark.parametrize("is_dark", [False, True])
def test_a_qr_code_is_warned_of_and_blanked_out_unless_it_is_kept(lab, is_dark):
    modules = cv2.QRCodeEncoder.create().encode(SECRET).repeat(4, 0).repeat(4, 1)
    screen = drawn("Scan this", size=(300, 420))
    picture = screen.image.open()
    picture.paste(PIL.Image.fromarray(255 - modules if is_dark else modules), (60, 240))
    folder = add(lab, "code", replace(screen, image=Image.from_picture(picture, "png")))
    code = (68, 248, 52 + len(modules), 232 + len(modules))  # without its margin

    assert "a QR code at" in lab.axis("cases", "check", folder).out
    assert "(a QR code)" in lab.axis("cases", "redact", folder, "--out", "copy", "--previews", "look").out
    copy = read_folder(lab.folder / "copy")
    assert copy.image.open().crop(code).getcolors(1) and copy.labels == screen.labels
    (kept,) = axis.redact_cases(folder, "kept", keep=[SECRET], previews="look")
    assert not read_folder(kept.folder).image.open().crop(code).getcolors(1)
