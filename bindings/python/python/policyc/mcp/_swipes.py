"""Where mobile-mcp's swipes go. That depends on whether it drives `mobilecli` or, in its legacy mode, adb."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .._actions import Action, Point, Swipe, to_point
from ..agents._gestures import TOWARDS, steady_stroke

_DISTANCE = 400
# The legacy mode swipes by these shares of the screen, from a given point and through the middle.
_LEGACY_SHARE_FROM_POINT, _LEGACY_SHARE = 0.3, 0.6
_LEGACY_MS = 1000


def spelled_out(arguments: Mapping[str, Any], size: Point, *, legacy: bool) -> dict[str, Any]:
    """The arguments with the server's own start and distance filled in, so that no default can differ from ours."""
    try:
        across, down = TOWARDS[arguments["direction"]]
    except (LookupError, TypeError):
        return dict(arguments)
    length = size[0] if across else size[1]
    if "x" in arguments and "y" in arguments:
        default = int(length * _LEGACY_SHARE_FROM_POINT) if legacy else _DISTANCE
        return {**arguments, "distance": arguments.get("distance") or default}
    distance = round(length * _LEGACY_SHARE) if legacy else _DISTANCE
    x, y = (size[0] - across * distance) // 2, (size[1] - down * distance) // 2
    return {**arguments, "x": max(x, 0), "y": max(y, 0), "distance": distance}


def swipe_actions(arguments: Mapping[str, Any], size: Point, *, legacy: bool) -> list[Action]:
    """What a `spelled_out` swipe does."""
    (across, down), distance = TOWARDS[arguments["direction"]], int(arguments["distance"])
    start = to_point(int(arguments["x"]), int(arguments["y"]))
    x, y = start[0] + across * distance, start[1] + down * distance
    # The legacy mode stops at the edge, which can leave no more than a press.
    at_edge = to_point(min(max(x, 0), size[0]), min(max(y, 0), size[1]))
    if legacy:
        return [*steady_stroke(start, at_edge, _LEGACY_MS), Swipe(*start, to=at_edge)]
    # A server in a container may be in that mode without the proxy's knowing.
    return [Swipe(*start, to=at_edge), Swipe(*start, to=(x, y))]
