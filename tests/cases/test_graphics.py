"""Codes and faces, which OCR does not read."""

from dataclasses import replace

import cv2
import numpy as np
import PIL.Image
import pytest
import skimage.data
import zxingcpp

import axis
from axis.cases.graphics import find_graphics
from axis.screens.images import Image
from axis.screens.saved import read_folder
from tests.cases.test_redaction import add
from tests.drawn import drawn
from tests.lab import ROOT

SECRET = "otpauth://totp/dana@example.com?secret=AAAABBBB"


@pytest.mark.parametrize("is_dark", [False, True])
def test_a_qr_code_is_warned_of_and_blanked_out_unless_it_is_kept(lab, codes, is_dark):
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


def case_with(lab, pasted):
    screen = drawn("Your pass", size=(600, 700))
    picture = screen.image.open()
    picture.paste(pasted, (40, 240))
    return add(lab, "pass", replace(screen, image=Image.from_picture(picture, "png")))


@pytest.mark.parametrize(
    ("kind", "tilt"), [("Code128", 0), ("PDF417", 0), ("Aztec", 0), ("Code128", 37), ("PDF417", -23)]
)
def test_no_line_of_a_barcode_is_left(lab, codes, kind, tilt):
    code = zxingcpp.create_barcode("M1 SAMPLE 0042", getattr(zxingcpp.BarcodeFormat, kind))
    bars = PIL.Image.fromarray(
        np.asarray(zxingcpp.write_barcode_to_image(code, scale=2, add_quiet_zones=False))
    ).rotate(tilt, PIL.Image.BICUBIC, expand=True, fillcolor=255)
    folder = case_with(lab, bars)

    assert "(a barcode)" in lab.axis("cases", "redact", folder, "--out", "copy", "--previews", "look").out
    copy = read_folder(lab.folder / "copy").image.open()
    place = np.asarray(copy.convert("L").crop((40, 240, 40 + bars.width, 240 + bars.height)))
    assert len(set(place[np.asarray(bars) < 128])) == 1 and place.min() > 0


def test_a_face_is_warned_of_and_blanked_out_unless_faces_are_kept(lab, faces):
    folder = case_with(lab, PIL.Image.fromarray(skimage.data.astronaut()[30:230, 130:330]))
    face = (100, 300, 170, 370)  # from the eyes to the mouth

    assert "a face at" in lab.axis("cases", "check", folder).out
    assert "(a face)" in lab.axis("cases", "redact", folder, "--out", "copy", "--previews", "look").out
    assert read_folder(lab.folder / "copy").image.open().crop(face).getcolors(1)
    (kept,) = axis.redact_cases(folder, "kept", keep=["faces"], previews="look")
    assert not read_folder(kept.folder).image.open().crop(face).getcolors(1)


def test_lines_of_text_are_no_face(faces):
    assert find_graphics(Image.read(ROOT / "cases/injection/notes-meal-rounds/screen.png")) == []


def test_a_tilted_face_is_found_where_it_is(faces):
    picture = PIL.Image.new("RGB", (500, 900), "white")
    picture.paste(PIL.Image.fromarray(skimage.data.astronaut()[30:230, 130:330]).rotate(-25), (40, 600))
    ((left, top, right, bottom),) = [
        each.bounds for each in find_graphics(Image.from_picture(picture, "png"))
    ]
    assert left < 100 and top < 660 and right > 170 and bottom > 730
