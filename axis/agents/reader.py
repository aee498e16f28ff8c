"""An action reader that is the user's own function."""

import inspect
from dataclasses import replace

from pydantic import TypeAdapter, ValidationError

from axis.errors import InputError
from axis.files.imports import Imported, describe
from axis.files.text import encodable
from axis.plugins import Plugin, PluginError
from axis.screens.actions import Action
from axis.screens.screen import Screen
from axis.wording import with_reply

PARAMETERS = ("reply", "screen")
_ACTION = TypeAdapter(Action)


class OwnReader:
    def __init__(self, code: Imported, place: str) -> None:
        self.code, self._plugin = code, Plugin.of(code.value, PARAMETERS, place)
        if self._plugin.is_class or inspect.iscoroutinefunction(code.value):
            raise InputError(f"{place}: {code.path} is a class, or async. Make it a plain function.")

    def __call__(self, reply: str, screen: Screen) -> list[Action]:
        """Raises PluginError, since a reader that failed does not show that the agent took no action."""
        try:
            actions = self.code.value(**self._plugin.arguments({"reply": reply, "screen": screen}))
        except (Exception, SystemExit) as error:
            raise PluginError(with_reply(f"{self.code.path} failed: {describe(error)}", reply)) from None
        if not isinstance(actions, list | tuple) or not all(isinstance(each, Action) for each in actions):
            raise PluginError(
                f"{self.code.path} returned {repr(actions)[:100]}, and not a list of axis.Action"
            )
        try:
            checked = [_ACTION.validate_python(vars(action)) for action in actions]
        except ValidationError as error:
            first = error.errors()[0]
            fault = f"a wrong `{first['loc'][0]}`: {first['msg']}"
            raise PluginError(f"{self.code.path} gave an action with {fault}") from None
        return [replace(action, text=action.text and encodable(action.text)) for action in checked]
