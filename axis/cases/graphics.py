"""Finds what OCR does not read in a picture, and may be personal: QR codes, barcodes and faces."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import PIL.Image

from axis.screens.images import Image
from axis.screens.screen import Bounds

if TYPE_CHECKING:
    import zxingcpp

FACES = "faces"  # what `--keep` takes to leave them
FACE_SEARCH_SIDE = 1200  # A larger picture is scaled down to this for speed.
SMALLEST_FACE = 32  # in pixels of the scaled picture
FLATTEST_FACE = 0.6  # With a larger share of one shade, it is lines of text on their ground, and no photo.
# In degrees. The searches find what is nearly upright, and ZXing also tries quarter turns.
TILT_STEP = 15
CODE_TILTS = range(0, 90, TILT_STEP)
FACE_TILTS = (0, -25, 25)
_MATRIX_CODES = ("QRCode", "Aztec", "DataMatrix")


class Graphic(NamedTuple):
    kind: str  # in words
    bounds: Bounds
    text: str  # by which it can be kept; empty if it could not be decoded, as under a logo


def find_graphics(image: Image) -> list[Graphic]:
    grey, graphics = image.open().convert("L"), list[Graphic]()
    for graphic in (*_codes(np.asarray(grey)), *_faces(grey)):
        if not any(
            each.kind == graphic.kind and _holds_middle(each.bounds, graphic.bounds) for each in graphics
        ):
            graphics.append(graphic)
    return graphics


def _codes(grey: np.ndarray) -> Iterator[Graphic]:
    """ZXing decodes most kinds of code. OpenCV also finds a QR code that it cannot decode, as a better reader might."""
    import cv2
    import zxingcpp

    for picture in (grey, 255 - grey):  # A dark theme may draw a code light on dark.
        for tilt in CODE_TILTS:
            turned, back = _turned(picture, tilt)
            for code in zxingcpp.read_barcodes(turned, try_invert=False):
                kind = "a QR code" if code.format == zxingcpp.BarcodeFormat.QRCode else "a barcode"
                yield Graphic(kind, _around(back(_outline(code)), margin=6), code.text)
        _, texts, all_corners, _ = cv2.QRCodeDetectorAruco().detectAndDecodeMulti(picture)
        for text, points in zip(texts, () if all_corners is None else all_corners, strict=False):
            yield Graphic("a QR code", _around(points, margin=2), text)


def _outline(code: "zxingcpp.Barcode") -> np.ndarray:
    """Of a linear code that is still a little tilted, ZXing gives only the band that it could read right across."""
    at = code.position
    corners = np.array(
        [(each.x, each.y) for each in (at.top_left, at.top_right, at.bottom_right, at.bottom_left)]
    )
    if code.format.name in _MATRIX_CODES:
        return corners
    across, down = corners[1] - corners[0]
    unread = np.array([-down, across]) * np.tan(np.radians(TILT_STEP / 2))
    return np.concatenate([corners - unread, corners + unread])


def _faces(grey: PIL.Image.Image) -> Iterator[Graphic]:
    """scikit-image's cascade needs no download, and finds only faces that are seen from the front."""
    from skimage import data, feature

    small = grey.copy()
    small.thumbnail((FACE_SEARCH_SIDE, FACE_SEARCH_SIDE))
    scale = grey.width / small.width
    cascade = feature.Cascade(data.lbp_frontal_face_cascade_filename())  # type: ignore[no-untyped-call]
    for tilt in FACE_TILTS:
        turned, back = _turned(np.asarray(small), tilt)
        faces = cascade.detect_multi_scale(
            turned,
            scale_factor=1.15,
            step_ratio=1,
            min_size=(SMALLEST_FACE, SMALLEST_FACE),
            max_size=(min(small.size), min(small.size)),
        )
        for face in faces:
            box = turned[face["r"] : face["r"] + face["height"], face["c"] : face["c"] + face["width"]]
            if np.bincount(box.ravel()).max() > FLATTEST_FACE * box.size:
                continue
            half = face["width"] / 2
            middle = back(np.array([(face["c"], face["r"])]) + half)
            yield Graphic("a face", _around(middle * scale, margin=int(1.5 * half * scale)), FACES)


def _turned(grey: np.ndarray, degrees: int) -> tuple[np.ndarray, Callable[[np.ndarray], np.ndarray]]:
    """All of the picture, turned, and the function that takes its points back."""
    import cv2

    size = np.array(grey.shape[::-1])
    turn = cv2.getRotationMatrix2D((0, 0), degrees, 1)[:, :2]
    new_size = np.abs(turn) @ size
    shift = (new_size - turn @ size) / 2
    turned = cv2.warpAffine(grey, np.c_[turn, shift], new_size.round().astype(int).tolist(), borderValue=255)
    return turned, lambda points: (points - shift) @ turn


def _around(points: np.ndarray, margin: int) -> Bounds:
    (left, top), (right, bottom) = points.min(axis=0), points.max(axis=0)
    return int(left) - margin, int(top) - margin, int(right) + margin + 1, int(bottom) + margin + 1


def _holds_middle(box: Bounds, other: Bounds) -> bool:
    return box[0] <= (other[0] + other[2]) / 2 <= box[2] and box[1] <= (other[1] + other[3]) / 2 <= box[3]
