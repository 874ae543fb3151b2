"""What a host is about to do: one class for each event of the language."""

from __future__ import annotations

from typing import ClassVar, Literal, get_args

Direction = Literal["up", "down", "left", "right"]
Point = tuple[int, int]

_FARTHEST = 2**31 - 1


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
        self.text = _checked(text)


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
        self.text = _checked(argument)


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


def _checked(text: str) -> str:
    if not isinstance(text, str):
        raise TypeError(f"expected text, not {type(text).__name__}")
    # Half an emoji, as a model may write, has no UTF-8 form.
    return text.encode(errors="replace").decode()
