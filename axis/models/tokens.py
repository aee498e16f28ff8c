"""How many tokens a request comes to, before it is sent. litellm's own count of an image is a third of the bill."""

import math
import re
from typing import NamedTuple

from axis.models.messages import Request
from axis.screens.images import Image

PER_MESSAGE = 10


class Range(NamedTuple):
    low: float
    high: float


def image_tokens(model: str, image: Image) -> Range:
    """By the provider's patch size where it is known, and otherwise over the range that models have."""

    def patches(side: int) -> int:
        return math.ceil(image.width / side) * math.ceil(image.height / side)

    if re.search(r"claude-\w+-(4[-.][7-9]|[5-9])\b", model):
        return Range(patches(28), patches(28))
    if re.search(r"gpt-5\.[6-9]|qwen3", model):
        return Range(patches(32), patches(32))
    if "gpt-4o-mini" in model:  # It is billed in tokens as many times more as its price is lower.
        return Range(2833 + 5667, 2833 + 5667 * min(8, patches(512)))
    # From a model that first scales the image far down, to one that reads it whole in small patches.
    return Range(min(patches(32), 500), max(patches(28), 2500))


def text_tokens(text: str) -> Range:
    """Prose has about four bytes a token, and Chinese or JSON about three."""
    size = len(text.encode(errors="replace"))
    return Range(size / 4.5 + PER_MESSAGE, size / 3 + PER_MESSAGE)


def likely_tokens(model: str, request: Request) -> float:
    images = sum(image_tokens(model, each).high for message in request.messages for each in message.images)
    return images + sum(text_tokens(message.text).high for message in request.messages)


def most_tokens(model: str, request: Request) -> float:
    """No tokenizer makes more tokens than bytes. The rest allows for what a provider adds, such as a schema."""
    images = sum(image_tokens(model, each).high for message in request.messages for each in message.images)
    texts = sum(len(message.text.encode(errors="replace")) + PER_MESSAGE for message in request.messages)
    return 1.5 * images + texts + 500
