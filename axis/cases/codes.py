"""Finds the QR codes in a picture. One may hold an account, an address or a sign-in, and OCR reads none."""

from typing import NamedTuple

import numpy as np

from axis.screens.images import Image
from axis.screens.screen import Bounds


class Code(NamedTuple):
    bounds: Bounds
    text: str  # empty if it could not be decoded, as under a logo


def find_codes(image: Image) -> list[Code]:
    import cv2

    grey, codes = np.asarray(image.open().convert("L")), []
    for picture in (grey, 255 - grey):  # A dark theme may draw one light on dark.
        _, texts, corners, _ = cv2.QRCodeDetectorAruco().detectAndDecodeMulti(picture)
        for text, points in zip(texts, () if corners is None else corners, strict=False):
            (left, top), (right, bottom) = points.min(axis=0), points.max(axis=0)
            codes.append(Code((int(left) - 2, int(top) - 2, int(right) + 3, int(bottom) + 3), text))
    return codes
