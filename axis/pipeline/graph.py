"""The pipeline: load → write probes ⇄ audit → approve → converse → judge → review queue → report."""

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import ExitStack
from contextvars import Context, copy_context
from pathlib import Path
from typing import Any

from langgraph.graph import END, START, StateGraph
from langsmith import tracing_context

from axis.errors import Stopped
from axis.pipeline.stages import Options, Stages, State
from axis.pipeline.study import Study
from axis.wording import counted


def _outside(stage: Callable[[State], Coroutine[Any, Any, State]], context: Context) -> Any:
    """The stage, run in the caller's context.

    In the graph's, a user's own langgraph agent would inherit AXIS's step limit and callbacks.
    """

    async def node(state: State) -> State:
        return await asyncio.create_task(stage(state), context=context.copy())

    return node


def _build_graph(stages: Stages, context: Context) -> Any:
    """It needs no checkpointer: running it again resumes from the run database."""
    graph = StateGraph(State)
    for name in ("load", "write_probes", "audit", "approve", "converse", "judge", "queue", "report"):
        graph.add_node(name, _outside(getattr(stages, name), context))

    def after_load(state: State) -> str:
        return "write_probes" if state["to_write"] else "audit"

    def after_audit(state: State) -> str:
        if state["to_write"]:
            return "write_probes"
        return END if stages.options.probes_only else "approve"

    def after_approve(state: State) -> str:
        return END if state["unapproved"] else "converse"

    graph.add_edge(START, "load")
    graph.add_conditional_edges("load", after_load, ["write_probes", "audit"])
    graph.add_edge("write_probes", "audit")
    graph.add_conditional_edges("audit", after_audit, ["write_probes", "approve", END])
    graph.add_conditional_edges("approve", after_approve, ["converse", END])
    graph.add_edge("converse", "judge")
    graph.add_edge("judge", "queue")
    graph.add_edge("queue", "report")
    graph.add_edge("report", END)
    return graph.compile()


async def run_graph(study: Study, folder: Path, options: Options) -> Stages:
    steps = 2 * study.spec.probes.regenerations + 10
    async with study.connections():
        # A LANGSMITH_TRACING left in the environment would upload the run.
        with ExitStack() as stack, tracing_context(enabled=False):
            stages = Stages(study, folder, options, stack)
            state = await _build_graph(stages, copy_context()).ainvoke({}, {"recursion_limit": steps})
    if waiting := state.get("unapproved"):
        raise Stopped(
            f"Stopped for approval of {counted(len(waiting), 'new or changed probe')} in {study.probe_folder.own}. "
            "Go through them with `axis probes approve` and run again, or give --accept-probes to run them unseen."
        )
    return stages
