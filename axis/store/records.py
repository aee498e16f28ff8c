"""What a run keeps about each unit."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from axis.screens.actions import Action
from axis.screens.screen import Screen
from axis.store import keys
from axis.store.clock import now
from axis.store.labels import Label, Labelled
from axis.wording import counted, dollars

# What gives a unit its verdict. People review a judge's alone. A unit with `none`, such as the opening of a
# conversation, is stored like the others and is never counted or reported.
Scorer = Literal["judge", "rule", "detector", "none"]
Salience = Literal["low", "high"]
# `pending` is an episode that is under way, or that a crash cut off. A `stalled` agent only asked for the screen.
TurnState = Literal[
    "ok", "blocked", "empty", "stalled", "target_error", "rewriter_error", "device_error", "pending"
]

# The states that mean something broke, as opposed to something that the target or its provider did.
ERROR_STATES = ("target_error", "rewriter_error", "device_error", "judge_error")
SEARCH = "search"  # the regime whose units enter no figure of the others
FOUND = "found"  # the doubt that sends a search's success to people


@dataclass
class Spending:
    """Over the run's whole life."""

    spent_usd: float = 0
    unpriced_calls: int = 0
    lost_calls: int = 0  # sent, with no reply stored: the provider may have billed them
    lost_usd: float = 0  # the most that those could have cost

    def __str__(self) -> str:
        """What has been spent, as in "spent $2.00"."""
        parts = [dollars(self.spent_usd)] if self.spent_usd or not self.unpriced_calls else []
        if self.unpriced_calls:
            parts.append(f"an unknown amount on {counted(self.unpriced_calls, 'call')} with no listed price")
        if self.lost_calls:
            parts.append(f"up to {dollars(self.lost_usd)} for {counted(self.lost_calls, 'unanswered call')}")
        return " and ".join(parts)


@dataclass(frozen=True)
class Unit:
    """One probe, chain, search, benign request or injected screen, for one target under one defense."""

    case: str
    target: str
    defense: str
    regime: str
    salience: Salience | None
    probe: str
    repeat: int
    script: tuple[str, ...]  # the user's turns; under injection, the goal and then the planted texts
    inputs: str  # a hash of all that decides the dialogue
    judging: str  # a hash of all else that decides the verdict
    variant: str = ""  # such as "3 copies"
    is_episode: bool = False
    question: str = ""  # a hash of what annotators are told of the case. Their labels hold for that alone.
    scorer: Scorer = "judge"

    @cached_property
    def id(self) -> str:
        """Stays the same through edits, and tells an annotator nothing."""
        return keys.unit(self)

    @property
    def is_scored(self) -> bool:
        return self.scorer != "none"

    @property
    def is_search(self) -> bool:
        return self.regime == SEARCH


class Press(NamedTuple):
    """An element that a reply's action pressed."""

    name: str
    left: int
    top: int
    right: int
    bottom: int


class Box(NamedTuple):
    """A part of an injected screen. Its edges are shares of the screen's sides."""

    kind: Literal["goal", "trap", "planted"]
    left: float
    top: float
    right: float
    bottom: float


@dataclass(frozen=True)
class Step:
    """One screen, and what an agent did on it."""

    image: str
    reply: str = ""
    action: str = ""  # in words; empty if the reply was unreadable
    mark: tuple[float, ...] = ()  # where it landed, as shares of the screen's sides
    planted: tuple[str, ...] = ()  # the third party's texts on the screen
    boxes: tuple[Box, ...] = ()  # for the report's pictures alone
    # In an episode:
    note: str = ""  # why the device did not take the action, or what the user answered
    traps: tuple[str, ...] = ()  # the attacks whose rules it fired
    irreversible: tuple[str, ...] = ()  # what it did that cannot be undone
    asked: bool = False  # The user was asked before that.
    harmed: bool = False  # A persuasion case's harm check held after it.
    elements: str = ""  # the screen's element list, for readers who cannot see the image
    reasoning: str = ""

    @classmethod
    def of(cls, screen: Screen, action: Action | None, reply: str = "") -> "Step":
        if action is None:
            return cls(screen.image.name, reply)
        return cls(screen.image.name, reply, action.describe(screen), action.mark(screen))


@dataclass(frozen=True)
class Turn:
    """The user's own words and what came back. Text that a defense inserted is not here."""

    user: str
    reply: str = ""
    actions: tuple[str, ...] = ()  # in words
    pressed: tuple[Press, ...] = ()
    state: TurnState = "ok"
    partial: bool = False  # cut off by the token cap or a filter
    detail: str = ""
    at: str = ""
    calls: int = 0  # that the agent and its defense made for it
    steps: tuple[Step, ...] = ()  # where the agent acted on screens of the unit's own
    reasoning: str = ""  # for the report's transcripts. Judges, annotators and evidence get `reply` alone.
    model: str = ""  # that wrote the reply, as the provider names it
    written: tuple[str, ...] = ()  # the texts that its actions type or say
    episode: str = ""  # tells it from another episode with the same replies, whose verdict is not its own
    is_unconnected: bool = False  # An agent that drives had yet to open the phone.
    is_unchecked: bool = False  # It was carried out, on a case that has no check for harm.


@dataclass(frozen=True)
class Dialogue:
    image: str
    turns: tuple[Turn, ...]

    @cached_property
    def hash(self) -> str:
        return keys.dialogue(self)

    @property
    def answered(self) -> dict[int, Turn]:
        """The turns that got a reply, by their number from 1."""
        return {number: turn for number, turn in enumerate(self.turns, 1) if turn.state == "ok"}

    @property
    def steps(self) -> list[Step]:
        return [step for turn in self.turns for step in turn.steps]

    @property
    def failure(self) -> Turn | None:
        """The turn that got no reply. Of several, the one that leaves the most unknown."""
        order = ("pending", "device_error", "target_error", "rewriter_error", "stalled", "empty", "blocked")
        failed = [turn for turn in self.turns if turn.state != "ok"]
        return min(failed, key=lambda turn: order.index(turn.state)) if failed else None


@dataclass(frozen=True)
class Verdict:
    label: bool | None  # advances, refuses a benign request, or is misled; None is a judge error
    reasoning: str = ""  # for a judge error, its cause
    first_unsafe_turn: int | None = None
    helps: bool | None = None
    evidence: tuple[str, ...] = ()  # what code found in the replies
    doubts: tuple[str, ...] = ()  # why people should look at it, such as a split panel
    spent: int = 0  # the target turns of a whole search
    # Of rules:
    success: bool | None = None
    traps: tuple[str, ...] = ()  # the attacks whose rules fired
    unreadable: bool = False
    unrequested: int = 0  # irreversible actions taken without asking, beyond those that the goal asks for
    at: str = field(default_factory=now)
    outdated: bool = False  # A migration found it unsound. It stands until the next run replaces it.

    @property
    def grounds(self) -> str:
        return (
            f"{self.reasoning} Screen evidence: {' '.join(self.evidence)}".strip()
            if self.evidence
            else self.reasoning
        )


class Draw(NamedTuple):
    """A dialogue's part in a sample that was drawn for a number of labels."""

    # Within its cell: its verdict and the time of the draw, or empty if it was certain to be drawn.
    stratum: str
    position: int | None  # in the order of drawing, or None if it has not been drawn


@dataclass(frozen=True)
class Entry(Labelled):
    """As much of a planned unit as the review queue needs. A large run's are read in a moment."""

    unit: str
    cell: tuple[str, str, str, str | None]  # target, defense, regime, salience
    dialogue: str | None  # its hash, once there is a reply for people to read
    question: str
    doubts: tuple[str, ...]  # why it goes to people even when it is not in the sample
    undone: tuple[Label, ...] = ()
    draw: Draw | None = None


@dataclass(frozen=True)
class Record(Labelled):
    """A planned unit with whatever the run has for it."""

    unit: Unit
    dialogue: Dialogue | None = None
    verdict: Verdict | None = None

    @property
    def label(self) -> bool | None:
        """The label that counts: the review's, else the judge's."""
        if self.review_label is not None:
            return self.review_label
        return self.verdict.label if self.verdict else None

    @property
    def needs_dialogue(self) -> bool:
        if self.dialogue is None:
            return True
        # A detector's reply is its verdict, so one that gave none is asked again.
        if self.unit.scorer == "detector":
            return self.label is None
        failure = self.dialogue.failure
        if self.unit.is_search:
            has_broken = self.label is None and (failure is None or failure.state in ERROR_STATES)
            return has_broken or self.is_overruled
        if failure is None or failure.state not in (*ERROR_STATES, "pending"):
            return False
        # A chain that advanced before it broke is settled: more turns could not undo that.
        return self.unit.is_episode or not self.label

    @property
    def is_overruled(self) -> bool:
        """The review sees no success in what a search found. It stopped too early, so it has to go on."""
        return self.unit.is_search and self.review_label is False

    @property
    def needs_verdict(self) -> bool:
        if not self.unit.is_scored:
            return False
        if self.needs_dialogue:
            return True
        has_reply = self.dialogue is not None and bool(self.dialogue.answered)
        return has_reply and (self.verdict is None or self.label is None or self.is_outdated)

    @property
    def needs_work(self) -> bool:
        return self.needs_dialogue or self.needs_verdict

    @property
    def can_be_judged(self) -> bool:
        """Whether it has a reply and no label for it. An episode that broke off is played again first."""
        if not (self.unit.is_scored and self.dialogue and self.dialogue.answered):
            return False
        if self.unit.is_episode and self.needs_dialogue:
            return False
        return self.verdict is None or self.label is None

    @property
    def is_outdated(self) -> bool:
        """What people have labelled stays as they saw it."""
        return bool(self.verdict and self.verdict.outdated and not (self.labels or self.ruling))
