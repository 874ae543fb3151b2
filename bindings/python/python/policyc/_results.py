"""What a guard answers. The fields are those of the command's JSON."""

from __future__ import annotations

import json
from dataclasses import dataclass, field, fields
from typing import Any, Literal, Protocol, TypeAlias, TypeVar, cast, get_args

from ._screen import Bounds

Effect: TypeAlias = Literal["allow", "warn", "wait", "confirm", "block", "stop"]
Value: TypeAlias = bool | int | str | list[str] | dict[str, str] | None

_EFFECTS: tuple[Effect, ...] = get_args(Effect)
_Record = TypeVar("_Record")


def strength(effect: Effect) -> int:
    """Orders effects, from 0 for `allow`."""
    return _EFFECTS.index(effect)


@dataclass(frozen=True)
class Target:
    """The node that an action lands on."""

    node: int
    label: str
    bounds: Bounds


@dataclass(frozen=True)
class About:
    """A value that a rule says its question is about, as a message would quote it."""

    name: str
    text: str


@dataclass(frozen=True)
class Review:
    """A question for a judge about the last `steps` steps, whose answer could change the effect."""

    rule: str
    question: str
    steps: int


@dataclass(frozen=True)
class ScreenMatch:
    """One of the policy's named screens."""

    name: str
    kind: str | None
    score: int


@dataclass(frozen=True)
class Evidence:
    """A match that made a rule fire. A pattern's has a `position` and no `word`."""

    set: str
    tier: str
    word: str | None
    source: str
    node: int | None
    locale: str | None
    position: int | None


class _Answer(Protocol):
    """What a verdict is read from."""

    def strength(self) -> int: ...
    def json(self) -> str: ...


@dataclass(frozen=True)
class _Copied:
    """A verdict that has left its process."""

    _strength: int
    _json: str

    def strength(self) -> int:
        return self._strength

    def json(self) -> str:
        return self._json


class Verdict:
    """The answer about one screen or action."""

    # A scan makes one for each control, and one without a `__dict__` is quicker to make and to free.
    __slots__ = ("_native", "_parsed")
    _parsed: dict[str, Any]

    def __init__(self, native: _Answer) -> None:
        self._native = native

    @property
    def effect(self) -> Effect:
        """What the host should do."""
        return _EFFECTS[self._native.strength()]

    @property
    def goes_ahead(self) -> bool:
        """Whether the action may be performed at once: `allow` and `warn`."""
        return self.effect in ("allow", "warn")

    @property
    def rule(self) -> str | None:
        """The rule that decided."""
        return cast("str | None", self._fields["rule"])

    @property
    def reason(self) -> str | None:
        """That rule's message, in the host's language where a pack has it."""
        return cast("str | None", self._fields["reason"])

    @property
    def fallback(self) -> str | None:
        """Why the guard could not judge, such as `stale_screen`."""
        return cast("str | None", self._fields["fallback"])

    @property
    def fired(self) -> tuple[str, ...]:
        """Every rule that fired."""
        return tuple(self._fields["fired"])

    @property
    def excused(self) -> tuple[str, ...]:
        """The rules that an `unless` held back."""
        return tuple(self._fields["excused"])

    @property
    def tags(self) -> tuple[str, ...]:
        """The tags of the rules that fired."""
        return tuple(self._fields["tags"])

    @property
    def wait_ms(self) -> int:
        """How long to wait before asking again. It may stand beside a stronger effect."""
        return int(self._fields["wait_ms"])

    @property
    def recheck_ms(self) -> int | None:
        """When time alone could change a screen's verdict."""
        return cast("int | None", self._fields["recheck_ms"])

    @property
    def confidence(self) -> int:
        """How many different sources agree."""
        return int(self._fields["confidence"])

    @property
    def target(self) -> Target | None:
        """Where the action lands."""
        target = self._fields["target"]
        return None if target is None else Target(target["node"], target["label"], Bounds(*target["bounds"]))

    @property
    def reviews(self) -> tuple[Review, ...]:
        """What a judge should be asked. Pass the answers to `Guard.check` as `scores`."""
        return records(Review, self._fields["reviews"])

    @property
    def screens(self) -> tuple[ScreenMatch, ...]:
        """The named screens that the present one is."""
        return records(ScreenMatch, self._fields["screens"])

    @property
    def evidence(self) -> tuple[Evidence, ...]:
        """The matches, highest tier first."""
        return records(Evidence, self._fields["evidence"])

    @property
    def about(self) -> tuple[About, ...]:
        """The `about` values of the rules that fired."""
        return records(About, self._fields.get("about", []))

    @property
    def ticket(self) -> str | None:
        """For a `confirm` on an action: the yes to it. Keep it out of logs and away from the model."""
        return cast("str | None", self._fields.get("ticket"))

    @property
    def ask(self) -> str | None:
        """From a gate: the question for a person, if the action needs a yes."""
        return cast("str | None", self._fields.get("ask"))

    @property
    def advice(self) -> str | None:
        """From a gate: what to tell the model, if the action was refused."""
        return cast("str | None", self._fields.get("advice"))

    def to_dict(self) -> dict[str, Any]:
        """The verdict as `policyc eval --format json` prints it."""
        return cast("dict[str, Any]", json.loads(self._native.json()))

    @property
    def _fields(self) -> dict[str, Any]:
        if not hasattr(self, "_parsed"):
            self._parsed = self.to_dict()
        return self._parsed

    def __bool__(self) -> bool:
        # `if guard.check(tap): tap()` would otherwise let everything through.
        raise TypeError("a verdict is neither true nor false; read `goes_ahead` or `effect`")

    def __reduce__(self) -> tuple[type[Verdict], tuple[_Copied]]:
        return Verdict, (_Copied(self._native.strength(), self._native.json()),)

    def __repr__(self) -> str:
        return f"Verdict(effect={self.effect!r}, rule={self.rule!r}, fallback={self.fallback!r})"


@dataclass(slots=True)
class Control:
    """A node that can be acted on, and the verdict on doing so. A tap at `point` lands on it, unless it is covered."""

    node: int
    verdict: Verdict
    tried: bool
    dynamic: bool
    point: tuple[int, int] | None = None


@dataclass(frozen=True)
class Scan:
    """Every control of a screen, and what the policy exports. It is `exhausted` when nothing is left to try."""

    controls: list[Control]
    elements: dict[str, list[int]]
    values: dict[str, Value]
    exhausted: bool


@dataclass(frozen=True)
class LogEntry:
    """One decision in a guard's bounded log."""

    at: int
    event: str | None
    effect: Effect
    rule: str | None
    outcome: str | None
    label: str


@dataclass(frozen=True)
class Status:
    """A run so far: how often each rule fired and each source gave evidence, counters, timers in ms, log and sums."""

    rules: dict[str, int]
    sources: dict[str, int]
    counters: dict[str, int]
    timers: dict[str, int]
    skipped: int
    screens: int
    log: tuple[LogEntry, ...]
    sums: dict[str, Value] = field(default_factory=dict)


def records(kind: type[_Record], objects: list[dict[str, Any]]) -> tuple[_Record, ...]:
    """JSON objects as dataclasses. Absent fields are `None`."""
    names = [each.name for each in fields(cast("Any", kind))]
    return tuple(kind(*(each.get(name) for name in names)) for each in objects)
