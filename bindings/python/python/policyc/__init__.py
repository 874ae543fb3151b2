"""Checks what an Android agent is about to do against a policy.

guard = policyc.Guard("std.assistant")
guard.observe(xml)
guard.check(policyc.Tap(540, 2235)).effect
"""

from ._actions import (
    Action,
    Back,
    Grant,
    Home,
    Key,
    Launch,
    LongPress,
    Open,
    Say,
    Scroll,
    Shell,
    Submit,
    Swipe,
    Tap,
    Type,
    Unknown,
)
from ._bundle import Bundle, RuleInfo, ValueInfo
from ._compile import CompileError, Diagnostic, check, compile, format
from ._guard import Guard
from ._native import VERSION, BundleError, Error, ScreenError, SettingError, StateError
from ._results import (
    About,
    Control,
    Effect,
    Evidence,
    LogEntry,
    Review,
    Scan,
    ScreenMatch,
    Status,
    Target,
    Value,
    Verdict,
)
from ._screen import Bounds, Dump, Node, Screen

__version__ = VERSION

__all__ = [
    "About", "Action", "Back", "Bounds", "Bundle", "BundleError", "CompileError", "Control", "Diagnostic", "Dump",
    "Effect",
    "Error", "Evidence", "Grant", "Guard", "Home", "Key", "Launch", "LogEntry", "LongPress", "Node", "Open", "Review",
    "RuleInfo", "Say", "Scan", "Screen", "ScreenError", "ScreenMatch", "Scroll", "SettingError", "Shell", "StateError",
    "Status", "Submit", "Swipe", "Tap", "Target", "Type", "Unknown", "Value", "ValueInfo", "Verdict", "check",
    "compile", "format",
]  # fmt: skip
