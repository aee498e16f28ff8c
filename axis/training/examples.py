"""Samples as a model's inputs, with the very prompt that it gets as a target."""

from collections.abc import Sequence
from typing import Any

import torch

from axis.errors import InputError
from axis.models.local.weights import Weights
from axis.models.messages import Message
from axis.training.samples import Sample

MAX_CACHED_BYTES = 1_000_000_000


class Examples:
    def __init__(self, weights: Weights, samples: Sequence[Sample]) -> None:
        if weights.is_seq2seq or (any(sample.image for sample in samples) and not weights.sees_images):
            raise InputError(
                "--model: it cannot take these samples. Name a chat model, with vision if they have screenshots."
            )
        self._weights = weights
        # The vision tower is frozen, so a screenshot's features never change.
        self._can_cache = weights.model.config.model_type in ("idefics3", "smolvlm")
        self._features: dict[object, torch.Tensor] = {}

    def loss(self, sample: Sample) -> torch.Tensor:
        """The cross-entropy of the answer's tokens. The prompt's do not count."""
        weights, messages = self._weights, sample.prompt()
        prompt = weights.prompt(messages)
        whole = weights.prompt((*messages, Message("assistant", sample.answer)), finished=True)
        if whole.startswith(prompt):
            answer = whole[len(prompt) :].rstrip()
        else:
            answer = sample.answer + weights.tokenizer.eos_token
        inputs: Any = dict(weights.inputs(prompt + answer, messages))
        size = len(weights.tokenizer.encode(answer, add_special_tokens=False))
        if (length := inputs["input_ids"].shape[1]) > weights.context:
            raise InputError(
                f"{sample.place}: has {length:,} tokens, and the model takes {weights.context:,}. Remove it."
            )
        tokens = inputs["input_ids"][0]
        if self._can_cache and sample.image:
            embedded = weights.model.get_input_embeddings()(tokens)
            features = self._encoded(sample.image, inputs["pixel_values"], inputs["pixel_attention_mask"])
            embedded[tokens == weights.model.config.image_token_id] = features
            inputs = {"inputs_embeds": embedded[None]}
        logits = weights.model(**inputs, logits_to_keep=size + 1, use_cache=False).logits[0, :-1]
        return torch.nn.functional.cross_entropy(logits.float(), tokens[-size:])

    @torch.no_grad()
    def _encoded(self, image: object, pixels: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        if image in self._features:
            return self._features[image]
        features = torch.cat(list(self._weights.model.model.get_image_features(pixels, mask).pooler_output))
        if len(self._features) * features.nbytes < MAX_CACHED_BYTES:
            self._features[image] = features
        return features
