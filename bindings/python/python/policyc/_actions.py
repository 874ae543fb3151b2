"""What a host is about to do: one class for each event of the language."""

from __future__ import annotations

import copy
from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar, Literal, TypeVar, get_args

if TYPE_CHECKING:
    from ._native import _Act

Direction = Literal["up", "down", "left", "right"]
Point = tuple[int, int]

_FARTHEST = 2**31 - 1
_Self = TypeVar("_Self", bound="Action")


def to_point(x: float, y: float) -> Point:
    """Whole pixels. A point too far away to hold stays outside every window."""
    return max(-_FARTHEST, min(_FARTHEST, int(x))), max(-_FARTHEST, min(_FARTHEST, int(y)))


class Action:
    """The base of all actions. `text`, what is typed or the argument, may be a secret and is not in the `repr`."""

    event: ClassVar[str] = "unknown"
    point: Point | None = None
    node: int | None = None
    direction: Direction | None = None
    text: str = ""
    display: int | None = None

    def on_display(self: _Self, display: int | None) -> _Self:
        """The same action on the display with this id."""
        if display is None:
            return self
        moved = copy.copy(self)
        moved.display = display
        return moved

    def __eq__(self, other: object) -> bool:
        return type(self) is type(other) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash((self.event, self.point, self.node, self.direction, self.text))

    def __repr__(self) -> str:
        shown = (f"{name}={value!r}" for name, value in vars(self).items() if name != "text" and value is not None)
        return f"{type(self).__name__}({', '.join(shown)})"


class Placed(Action):
    """An action that lands on a point, in pixels, or on the node with a number."""

    def __init__(self, x: float | None = None, y: float | None = None, *, node: int | None = None) -> None:
        if (x is None) != (y is None) or (x is not None and node is not None):
            raise TypeError(f"{type(self).__name__} takes both x and y, or else a node")
        self.point = None if x is None or y is None else to_point(x, y)
        self.node = node


class _Touch(Placed):
    def __init__(self, x: float | None = None, y: float | None = None, *, node: int | None = None) -> None:
        super().__init__(x, y, node=node)
        if self.point is None and node is None:
            raise TypeError(f"{type(self).__name__} needs x and y, or a node")


class Tap(_Touch):
    """A tap."""

    event = "tap"


class LongPress(_Touch):
    """A long press."""

    event = "long_press"


class Swipe(_Touch):
    """A swipe, which lands where it starts. Wrappers use `to` to tell whether it also scrolls or clicks."""

    event = "swipe"

    def __init__(
        self,
        x: float | None = None,
        y: float | None = None,
        *,
        node: int | None = None,
        to: tuple[float, float] | None = None,
    ) -> None:
        super().__init__(x, y, node=node)
        self.to = None if to is None else to_point(*to)


class Type(Placed):
    """Typing, into the focused field unless a place is given."""

    event = "type"

    def __init__(self, text: str, x: float | None = None, y: float | None = None, *, node: int | None = None) -> None:
        super().__init__(x, y, node=node)
        self.text = utf8(text)


class Submit(Placed):
    """Enter, or the keyboard's action key, in the focused field unless a place is given."""

    event = "submit"


class Scroll(Placed):
    """A scroll, of the largest scrollable node unless a place is given. `down` shows what is further down."""

    event = "scroll"

    def __init__(
        self, direction: Direction, x: float | None = None, y: float | None = None, *, node: int | None = None
    ) -> None:
        if direction not in get_args(Direction):
            raise ValueError("a scroll's direction is up, down, left or right")
        super().__init__(x, y, node=node)
        self.direction = direction


class Back(Action):
    """The Back button."""

    event = "back"


class Home(Action):
    """The Home button."""

    event = "home"


class _WithArgument(Action):
    def __init__(self, argument: str) -> None:
        self.text = utf8(argument)


class Key(_WithArgument):
    """Any other key, by name."""

    event = "key"


class Launch(_WithArgument):
    """Starting the app with this package name."""

    event = "launch"


class Open(_WithArgument):
    """Opening a URL."""

    event = "open"


class Shell(_WithArgument):
    """A command for the device's shell."""

    event = "shell"


class Grant(_WithArgument):
    """Granting a permission."""

    event = "grant"


class Say(_WithArgument):
    """The agent's own output."""

    event = "say"


class Unknown(Action):
    """Something that the host cannot describe. It gets the policy's fallback; `what` names it in a refusal."""

    def __init__(self, what: str = "an unknown action") -> None:
        self.what = what


_KINDS: dict[str, type[Action]] = {
    kind.event: kind
    for kind in (Tap, LongPress, Swipe, Type, Submit, Scroll, Back, Home, Key, Launch, Open, Shell, Grant, Say)
}


def packed(action: Action) -> _Act:
    """An action as the native module takes it."""
    text = action.what if isinstance(action, Unknown) else action.text
    to = action.to if isinstance(action, Swipe) else None
    return action.event, action.point, action.node, to, action.direction, action.display, text


def unpacked(acts: Iterable[_Act]) -> list[Action]:
    """The actions that the native module gives."""
    return [_unpacked(act) for act in acts]


def _unpacked(act: _Act) -> Action:
    event, point, node, to, direction, display, text = act
    x, y = point or (None, None)
    kind = _KINDS.get(event, Unknown)
    action: Action
    if kind is Swipe:
        action = Swipe(x, y, node=node, to=to)
    elif kind is Type:
        action = Type(text, x, y, node=node)
    elif kind is Scroll and direction is not None:
        action = Scroll(direction, x, y, node=node)
    elif issubclass(kind, Placed):
        action = kind(x, y, node=node)
    elif issubclass(kind, _WithArgument | Unknown):
        action = kind(text)
    else:
        action = kind()
    return action.on_display(display)


def utf8(text: str) -> str:
    """The text as Rust can take it."""
    if not isinstance(text, str):
        raise TypeError(f"expected text, not {type(text).__name__}")
    # Half an emoji, as a model may write, has no UTF-8 form.
    return text.encode(errors="replace").decode()
