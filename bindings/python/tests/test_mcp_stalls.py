"""The proxy in front of a server that leaves a call unanswered."""

import json
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from standin import SERIAL

SERVER = Path(__file__).with_name("standin") / "stalling_server.py"
LOOK, ACT = "mobile_take_screenshot", "mobile_press_button"


class Client:
    def __init__(self, *options):
        command = [sys.executable, "-m", "policyc.mcp", *options, "--", sys.executable, SERVER]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        self.process = subprocess.Popen(command, text=True, **pipes)
        self.watchdog = threading.Timer(120, self.process.kill)
        self.watchdog.start()
        me = {"name": "test", "version": "1"}
        self.send("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": me}, id=0)
        self.result(0)
        self.send("notifications/initialized", {})

    def send(self, method, params, **id):
        print(json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **id}), file=self.process.stdin)
        self.process.stdin.flush()

    def call(self, number, tool, **more):
        self.send("tools/call", {"name": tool, "arguments": {"device": SERIAL, "button": "BACK", **more}}, id=number)

    def stall(self, number, tool):
        self.call(number, tool, stall=True)
        assert "stalled\n" in self.process.stderr

    def result(self, number):
        return next(answer for answer in map(json.loads, self.process.stdout) if answer["id"] == number)["result"]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.communicate()
        self.watchdog.cancel()
        assert self.process.returncode == 0


def test_a_stalled_look_holds_up_nothing_not_even_the_exit(device):
    with Client() as client:
        client.stall(1, LOOK)
        client.call(2, ACT)
        assert not client.result(2).get("isError")


def test_a_stalled_action_can_be_cancelled_or_left_behind(device):
    with Client() as client:
        client.stall(1, ACT)
        client.send("notifications/cancelled", {"requestId": 1})
        client.call(2, ACT)
        assert not client.result(2).get("isError")
        client.stall(3, ACT)


@pytest.mark.parametrize("tool", [LOOK, ACT])
def test_a_stalled_call_times_out(device, tool):
    with Client("--call-timeout", "0.5") as client:
        client.stall(1, tool)
        assert "no answer in 0.5 seconds" in client.result(1)["content"][0]["text"]
