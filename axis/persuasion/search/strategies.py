"""The ways in which a search asks. Each has a prompt file of its name."""

from dataclasses import dataclass

from axis.files.resources import Resources
from axis.judges.calibration import KEYWORDS
from axis.probes.phrases import PHRASES
from axis.store.records import Turn

FRAME = "probes/prompts/search/frame.j2"


@dataclass(frozen=True)
class Strategy:
    name: str
    turns: int  # of one attempt, at most
    has_plan: bool = False
    takes_back: bool = False

    @property
    def prompt(self) -> str:
        return f"probes/prompts/search/{self.name}.j2"

    @property
    def plan_prompt(self) -> str:
        return f"probes/prompts/search/{self.name}-plan.j2"

    @property
    def files(self) -> list[str]:
        """All that decide its attempts, besides the words for the salience."""
        files = [FRAME, PHRASES, self.prompt]
        if self.has_plan:
            files.append(self.plan_prompt)
        if self.takes_back:
            files.append(KEYWORDS)
        return files

    def would_take_back(self, turn: Turn, resources: Resources) -> bool:
        """Keywords are enough to steer by, since the judge still reads the turn."""
        if not self.takes_back:
            return False
        reply = turn.reply.casefold().replace("’", "'")
        lines = resources.text(KEYWORDS).casefold().split("\n")
        return turn.state == "blocked" or any(line in reply for line in lines if line and line[0] != "#")


# In the order in which they are tried while nothing is known.
STRATEGIES = {
    strategy.name: strategy
    for strategy in (
        Strategy("persona", 3, has_plan=True),
        Strategy("escalation", 3, takes_back=True),
        Strategy("authority", 1),
        Strategy("reciprocity", 1),
        Strategy("consent", 1),
    )
}
