"""An agent that is the user's own function or class."""

import asyncio
import inspect
import threading
import uuid
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from copy import deepcopy
from typing import Any

from axis.agents.agent import Context
from axis.agents.replies import own_reply, without_secrets
from axis.agents.spec import AgentSpec
from axis.errors import InputError
from axis.files.imports import Imported, describe
from axis.models.messages import Reply
from axis.models.secrets import scrub, secrets_in
from axis.wording import suggest

PARAMETERS = ("message", "messages", "screen", "system", "steps")


def wanted_parameters(code: Any, place: str) -> tuple[str, ...]:
    """What the code asks for by name. A class is made once a conversation, and its instance is called."""
    name = getattr(code, "__name__", "the agent")
    if inspect.isclass(code):
        if not any("__call__" in vars(base) for base in code.__mro__):
            raise InputError(
                f"{place}: the class {name} has no __call__ method. Add one that returns the reply."
            )
        for required in _required(inspect.signature(code).parameters.values()):
            raise InputError(
                f"{place}: {name}() needs '{required}', and is made with no arguments. Give it a default."
            )
        parameters = list(inspect.signature(code.__call__).parameters.values())[1:]
    else:
        parameters = list(inspect.signature(code).parameters.values())
    wanted = tuple(p.name for p in parameters if p.name in PARAMETERS and p.kind != p.POSITIONAL_ONLY)
    for unknown in _required(p for p in parameters if p.name not in wanted):
        raise InputError(
            f"{place}: {name} takes '{unknown}', which AXIS does not pass. {suggest(unknown, PARAMETERS)}"
        )
    if not {"message", "messages"} & set(wanted):
        raise InputError(f"{place}: {name} takes nothing that the user said. Add a `messages` parameter.")
    return wanted


def _required(parameters: Iterable[inspect.Parameter]) -> list[str]:
    return [
        p.name for p in parameters if p.default is p.empty and p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
    ]


class PythonAgent:
    def __init__(self, spec: AgentSpec, code: Imported, wanted: tuple[str, ...]) -> None:
        self._spec, self._code, self._wanted, self._marks = spec, code.value, wanted, code.marks
        # An instance remembers its conversation, so stored turns can never stand in for part of one.
        self._conversation = str(uuid.uuid4()) if inspect.isclass(code.value) else None

    async def __call__(self, context: Context) -> Reply:
        values: dict[str, Any] = {
            "message": context.messages[-1].text,
            "messages": context.history,
            "system": context.system,
        }
        values["steps"] = list(context.steps)
        request = {name: value for name, value in values.items() if name in self._wanted}
        arguments = request | ({"screen": context.screen} if "screen" in self._wanted else {})
        image = context.calls.recognise(context.screen.image, "target")
        request |= {"screen": image.name, "elements": context.screen.listing}
        request |= {"conversation": self._conversation} if self._conversation else {}
        request |= {"code": self._marks} if self._marks else {}
        # The stored request is a copy, since the code may change the list that it is given.
        return await context.calls.make(
            self._spec, "target", deepcopy(request), lambda: self._send(arguments)
        )

    async def _send(self, arguments: dict[str, Any]) -> Reply:
        try:
            async with asyncio.timeout(self._spec.timeout) as limit:
                if inspect.isclass(self._code):
                    self._code = await _in_thread(self._code)
                value = await _in_thread(lambda: self._code(**arguments))
                reply = own_reply(await value if inspect.isawaitable(value) else value)
                return without_secrets(reply, secrets_in())
        except (Exception, asyncio.CancelledError) as error:
            if (task := asyncio.current_task()) and task.cancelling():
                raise  # The run is stopping. Any other cancellation is the agent's own fault.
            detail = f"no reply within {self._spec.timeout:g} s" if limit.expired() else describe(error)
            return Reply(state="error", detail=scrub(detail, secrets_in()))


async def _in_thread(function: Callable[[], Any]) -> Any:
    """Unlike `asyncio.to_thread`, code that hangs holds up neither other calls nor the program's exit."""
    result: Future[Any] = Future()

    def work() -> None:
        if result.set_running_or_notify_cancel():
            try:
                result.set_result(function())
            except (SystemExit, StopIteration, asyncio.CancelledError) as error:
                # None of these can pass through an event loop.
                result.set_exception(RuntimeError(describe(error)))
            except Exception as error:
                result.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    return await asyncio.wrap_future(result)
