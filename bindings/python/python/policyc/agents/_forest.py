"""AndroidEnv's accessibility forest as a screen in the native format."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

_APPLICATION_WINDOW = 1
_TEXTS = {
    "text": "text", "description": "content_description", "hint": "hint_text", "id": "view_id_resource_name",
    "class": "class_name", "package": "package_name",
}  # fmt: skip
_FLAGS = (
    "checkable", "checked", "clickable", "editable", "enabled", "focused", "long_clickable", "password", "scrollable",
    "selected",
)  # fmt: skip


def field(record: Any, name: str) -> Any:
    """A field of an object or of its dict, or `None`."""
    return record.get(name) if isinstance(record, Mapping) else getattr(record, name, None)


def forest_dump(forest: Any) -> dict[str, Any] | None:
    """The default display, which is where the environment acts. `None` if the forest has no nodes there."""
    windows = [window for window in field(forest, "windows") or () if not field(window, "display_id")]
    windows.sort(key=_layer)
    trees = [_Tree(window) for window in windows]
    if not any(tree.nodes for tree in trees):
        return None
    apps = [tree for tree in trees if tree.nodes and field(tree.window, "window_type") == _APPLICATION_WINDOW]
    in_front = [tree for tree in apps if field(tree.window, "is_active")] or apps
    return {
        "app": in_front[-1].roots[0]["package"] if in_front else None,
        "windows": [root for tree in trees for root in tree.roots],
        "windows_ordered": len(set(map(_layer, windows))) == len(windows),
        "partial": not all(tree.is_whole for tree in trees),
    }


class _Tree:
    """A window's list of nodes, nested by their `child_ids`."""

    def __init__(self, window: Any) -> None:
        self.window = window
        self.nodes = list(field(field(window, "tree"), "nodes") or ())
        self._unplaced = {_id(node): node for node in self.nodes}
        self.is_whole = len(self._unplaced) == len(self.nodes)
        children = {child for node in self.nodes for child in field(node, "child_ids") or ()}
        self.roots = [self._nested(number) for number in list(self._unplaced) if number not in children]
        self.is_whole &= not self._unplaced
        if not self.roots:
            # A window that shows no tree still takes the touches that land on it.
            self.roots = [{"bounds": _bounds(window), "package": None}]

    def _nested(self, number: int) -> dict[str, Any]:
        node = self._unplaced.pop(number)
        children = []
        for child in field(node, "child_ids") or ():
            if child in self._unplaced:
                children.append(self._nested(child))
            else:
                self.is_whole = False
        return {
            **{key: field(node, name) or None for key, name in _TEXTS.items()},
            **{flag: True for flag in _FLAGS if field(node, f"is_{flag}")},
            "bounds": _bounds(node),
            "visible": bool(field(node, "is_visible_to_user")),
            "drawing_order": field(node, "drawing_order") or None,
            "children": children,
        }


def _id(node: Any) -> int:
    return field(node, "unique_id") or 0


def _layer(window: Any) -> int:
    return field(window, "layer") or 0


def _bounds(record: Any) -> list[int]:
    return [field(field(record, "bounds_in_screen"), edge) or 0 for edge in ("left", "top", "right", "bottom")]
