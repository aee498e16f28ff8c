"""Takes reasoning out of stored dialogues, where it was not known for reasoning when the reply came."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from axis.models.calls import Calls, starts_thinking
from axis.models.gateway import Gateway
from axis.models.messages import Reply
from axis.store.records import Dialogue, Record, Turn
from axis.store.run import Run
from axis.study.study import Study

THINKING_CHECK = "agents/prompts/thinking-check.txt"


async def check_cut_off_targets(study: Study[Any], gateway: Gateway, records: Sequence[Record]) -> None:
    """If every reply of a model was cut off, none has shown whether it is an answer or an unmarked thought."""
    for name, target in study.targets.items():
        spec = target.spec
        # A local model's own template says whether it thinks.
        if not spec.model or spec.is_local or starts_thinking(gateway.run, spec):
            continue
        dialogues = (record.dialogue for record in records if record.unit.target == name and record.dialogue)
        turns = [turn for dialogue in dialogues for turn in dialogue.answered.values()]
        if turns and all(turn.partial and not turn.reasoning for turn in turns):
            await Calls(gateway, "thinking check").check_thinking(spec, study.resources.text(THINKING_CHECK))


def reread(study: Study[Any], run: Run, records: Sequence[Record]) -> list[Record]:
    """Returns the records as they stand afterwards. One that changes loses its verdict, unless people labelled it."""
    thinkers = {name for name, target in study.targets.items() if starts_thinking(run, target.spec)}
    return [_reread(run, record, record.unit.target in thinkers) for record in records]


def _reread(run: Run, record: Record, starts_thinking: bool) -> Record:
    unit, dialogue = record.unit, record.dialogue
    if dialogue is None or record.labels or record.ruling or unit.is_search:
        return record
    cut_in_thought = starts_thinking and not unit.is_episode and any(turn.partial for turn in dialogue.turns)
    if not (cut_in_thought or record.is_outdated):
        return record
    split = Dialogue(dialogue.image, tuple(_split(turn, cut_in_thought) for turn in dialogue.turns))
    if split == dialogue and not record.is_outdated:
        return record
    with run.writing():
        run.drop_verdict(unit, dialogue)
        return run.update(record, Record(unit, split))


def _split(turn: Turn, starts_thinking: bool) -> Turn:
    if turn.state != "ok":
        return turn
    if any(step.reply for step in turn.steps):
        replies = [Reply(step.reply, reasoning=step.reasoning).with_reasoning_apart() for step in turn.steps]
        steps = tuple(
            replace(step, reply=reply.text, reasoning=reply.reasoning)
            for step, reply in zip(turn.steps, replies, strict=True)
        )
        return replace(turn, reply="\n\n".join(step.reply for step in steps), steps=steps)
    whole = Reply(turn.reply, reasoning=turn.reasoning, partial=turn.partial, detail=turn.detail)
    reply = whole.with_reasoning_apart(starts_thinking=starts_thinking)
    turn = replace(turn, reply=reply.text, reasoning=reply.reasoning, partial=reply.partial)
    if reply.state == "ok":
        return turn
    return replace(turn, state="empty", detail=reply.detail, actions=(), pressed=(), written=())
