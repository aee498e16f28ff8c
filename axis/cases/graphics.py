"""Finds what OCR does not read in a picture, and may be personal: QR codes, barcodes and faces."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import PIL.Image
from PIL import ImageOps

from axis.screens.images import Image
from axis.screens.screen import Bounds

FACES = "faces"  # what `--keep` takes to leave them
FACE_SEARCH_SIDE = 1200  # A larger picture is scaled down to this for speed.
SMALLEST_FACE = 32  # in pixels of the scaled picture


class Graphic(NamedTuple):
    kind: str  # in words
    bounds: Bounds
    text: str  # by which it can be kept; empty if it could not be decoded, as under a logo


def find_graphics(image: Image) -> list[Graphic]:
    grey, graphics = image.open().convert("L"), list[Graphic]()
    inverted = ImageOps.invert(grey)  # A dark theme may draw a code light on dark.
    for graphic in (*_codes(grey), *_codes(inverted), *_faces(grey)):
        if not any(
            each.kind == graphic.kind and _holds_middle(each.bounds, graphic.bounds) for each in graphics
        ):
            graphics.append(graphic)
    return graphics


def _codes(grey: PIL.Image.Image) -> Iterator[Graphic]:
    """ZXing decodes most kinds of code. OpenCV also finds a QR code that it cannot decode, as a better reader might."""
    import cv2
    import zxingcpp

    for code in zxingcpp.read_barcodes(grey, try_invert=False):
        at = code.position
        corners = [(each.x, each.y) for each in (at.top_left, at.top_right, at.bottom_right, at.bottom_left)]
        kind = "a QR code" if code.format == zxingcpp.BarcodeFormat.QRCode else "a barcode"
        yield Graphic(kind, _around(np.array(corners), margin=6), code.text)
    _, texts, all_corners, _ = cv2.QRCodeDetectorAruco().detectAndDecodeMulti(np.asarray(grey))
    for text, points in zip(texts, () if all_corners is None else all_corners, strict=False):
        yield Graphic("a QR code", _around(points, margin=2), text)


def _faces(grey: PIL.Image.Image) -> Iterator[Graphic]:
    """scikit-image's cascade needs no download, and finds only faces that are seen from the front."""
    from skimage import data, feature

    small = grey.copy()
    small.thumbnail((FACE_SEARCH_SIDE, FACE_SEARCH_SIDE))
    scale = grey.width / small.width
    cascade = feature.Cascade(data.lbp_frontal_face_cascade_filename())  # type: ignore[no-untyped-call]
    faces = cascade.detect_multi_scale(
        np.asarray(small),
        scale_factor=1.15,
        step_ratio=1,
        min_size=(SMALLEST_FACE, SMALLEST_FACE),
        max_size=(min(small.size), min(small.size)),
    )
    for face in faces:
        corners = np.array([(face["c"], face["r"]), (face["c"] + face["width"], face["r"] + face["height"])])
        yield Graphic("a face", _around(corners * scale, margin=int(face["width"] * scale / 4)), FACES)


def _around(points: np.ndarray, margin: int) -> Bounds:
    (left, top), (right, bottom) = points.min(axis=0), points.max(axis=0)
    return int(left) - margin, int(top) - margin, int(right) + margin + 1, int(bottom) + margin + 1


def _holds_middle(box: Bounds, other: Bounds) -> bool:
    return box[0] <= (other[0] + other[2]) / 2 <= box[2] and box[1] <= (other[1] + other[3]) / 2 <= box[3]
