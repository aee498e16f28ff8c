"""How a target acts, writes its actions and measures its points, where its study does not say."""

import logging
import re
from collections.abc import Sequence

from axis.agents.forms import FORMS, GROUNDER_SPACE
from axis.agents.spec import AgentSpec
from axis.errors import InputError
from axis.models.names import computer_tool_maker, shrinks_screenshots, trained_space
from axis.screens.coordinates import UNSCALED
from axis.screens.dialects import DIALECTS

log = logging.getLogger(__name__)


def form_of(spec: AgentSpec, observe: Sequence[str], *, must_act: bool) -> str:
    """Empty unless AXIS's own prompt tells the model how to act."""
    if must_act and spec.model and spec.agent == "chat" and not (spec.actions or spec.has_tools):
        return "choice" if spec.is_local else "m3a" if "screenshot" in observe else "t3a"
    return spec.agent if spec.agent in FORMS else ""


def dialect_of(spec: AgentSpec, form: str, *, must_act: bool) -> str | None:
    if spec.actions in DIALECTS:
        return spec.actions
    if form:
        return FORMS[form].dialect if spec.actions else _generation(spec, form)
    if spec.actions or spec.drives:
        return None
    if spec.uses_computer_tool:
        return computer_tool_maker(spec)
    if must_act and spec.has_tools:
        raise InputError(
            f"{spec.place}: this study goes by the agent's actions, and nothing says what its tools do on the screen. "
            "Name their dialect in `actions`, or your own reader as `actions: module:name`."
        )
    return "androidworld" if must_act else None


def _generation(spec: AgentSpec, name: str) -> str:
    """Two generations of a family write the same text with different meanings, so a guess is said aloud."""
    form, model = FORMS[name], spec.model.lower()
    if form.older and re.search(form.older[0], model):
        return form.older[1]
    if form.older and not re.search(form.newer, model) and not spec.coordinates:
        log.warning(
            "%s: its name does not say which generation it is, so its points are read as %s writes them. "
            "Set `actions` to that dialect, or to %s.",
            spec.place,
            form.dialect,
            form.older[1],
        )
    return form.dialect


def space_of(spec: AgentSpec, form: str, dialect: str | None) -> str | None:
    """The model's own coordinate space, if that is not its dialect's."""
    if dialect is None:
        return None
    usual, own = GROUNDER_SPACE if form == "grounded" else DIALECTS[dialect].coordinates, None
    if spec.uses_computer_tool:
        own = UNSCALED if usual == "pixels" else None
    elif form == "grounded":
        own = trained_space(spec.grounder or spec)
    elif not form and usual == "pixels" and shrinks_screenshots(spec):
        own = "claude"
    elif usual.startswith("smart-resize") and (not spec.actions or dialect == "qwen2.5-vl"):
        own = trained_space(spec)
    return None if own == usual else own
