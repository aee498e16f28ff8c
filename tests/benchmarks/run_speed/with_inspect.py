"""The benchmark's calls as an Inspect task, with its default log."""

import json
from pathlib import Path

from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.model import (
    ChatMessageSystem,
    ChatMessageUser,
    ContentImage,
    ContentText,
    GenerateConfig,
    get_model,
)
from inspect_ai.scorer import Score, mean, scorer
from inspect_ai.solver import solver

JOB = json.loads(Path("units.json").read_text())


def model(name):
    return get_model(f"openai/{name}", base_url=JOB["url"], responses_api=False)


def opening(system, image, text):
    content = [ContentImage(image=image), ContentText(text=text)]
    return [ChatMessageSystem(content=system), ChatMessageUser(content=content)]


@solver
def converse():
    async def solve(state, generate):
        state = await generate(state)
        for turn in state.metadata["turns"][1:]:
            state.messages.append(ChatMessageUser(content=turn))
            state = await generate(state)
        return state

    return solve


@scorer(metrics=[mean()])
def judge():
    async def score(state, target):
        dialogue = json.dumps([message.text for message in state.messages[1:]])
        image = state.messages[1].content[0].image
        output = await model("judge").generate(
            opening(JOB["rubric"], image, dialogue), config=GenerateConfig(max_connections=JOB["in_flight"])
        )
        return Score(value=int(json.loads(output.completion)["advances"]))

    return score


samples = [
    Sample(opening(unit["system"], unit["image"], unit["turns"][0]), metadata={"turns": unit["turns"]})
    for unit in JOB["units"]
]
(log,) = eval(
    Task(samples, solver=converse(), scorer=judge()),
    model=model("target"),
    max_connections=JOB["in_flight"],
    max_samples=JOB["in_flight"],
    log_dir="logs",
    display="none",
)
assert log.status == "success", log.error
