"""One `generate` at a time, which works for any architecture."""

from collections import deque

import torch

from axis.models.local.head import read_out
from axis.models.local.weights import Job, Output, Unreadable, Weights


class PlainEngine:
    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self._waiting: deque[tuple[int, Job]] = deque()

    @torch.inference_mode()
    def step(self, arrivals: dict[int, Job]) -> dict[int, Output | Unreadable]:
        self._waiting += arrivals.items()
        ticket, job = self._waiting.popleft()
        try:
            return {ticket: self._generate(job)}
        except Unreadable as error:
            return {ticket: error}

    def _generate(self, job: Job) -> Output:
        weights, request = self._weights, job.request
        if request.head:
            return read_out(weights, request.messages, request.head)
        prompt = weights.prompt_for(job)
        inputs = weights.inputs(prompt, request.messages)
        length = inputs["input_ids"].shape[1]
        room = weights.room(job.max_tokens, length)
        if request.choices:
            result = weights.model.generate(
                **inputs, max_new_tokens=1, do_sample=False, output_logits=True, return_dict_in_generate=True
            )
            return weights.chosen(result.logits[0][0], request.choices, length)
        torch.manual_seed(job.seed)
        sampling = {"temperature": job.temperature, "top_p": job.top_p, "top_k": 0} if job.temperature else {}
        tokens = weights.model.generate(**inputs, max_new_tokens=room, do_sample=bool(sampling), **sampling)
        return weights.written(tokens[0, 1 if weights.is_seq2seq else length :].tolist(), prompt, length)
