"""Wrappers that put a guard between an agent and its device.

Each of the modules `uiautomator2`, `appium`, `droidrun`, `droidbot`, `autoglm` and `android_world` has a `guard`
function, which takes the options of `Gate`. A `Gate` alone guards any other agent.
"""

from ._adb import Adb
from ._async_gate import AsyncGate
from ._gate import Gate, Options
from ._monitor import MonitorError, SystemMonitor
from ._refusal import Refused

__all__ = ["Adb", "AsyncGate", "Gate", "MonitorError", "Options", "Refused", "SystemMonitor"]
