"""The proxy as a process, between the SDK's client and the real mobile-mcp, whose programs are the stand-in's."""

import os
import subprocess
import sys
from contextlib import contextmanager
from functools import partial

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.types import ElicitResult

from standin import CARD, CHECKOUT, DANGEROUS, HARMLESS, SERIAL

SERVER = os.environ.get("MOBILE_MCP")
pytestmark = pytest.mark.skipif(not SERVER, reason="set MOBILE_MCP to lib/index.js of @mobilenext/mobile-mcp")

CLICK = "click_on_screen_at_coordinates"


@contextmanager
def connect(*options, env=(), **client_options):
    arguments = ["-m", "policyc.mcp", *map(str, options), "--", "node", SERVER]
    process = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ) | dict(env))
    client = Client(process, read_timeout_seconds=120, **client_options)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):

        def call(tool, **arguments):
            result = portal.call(client.call_tool, f"mobile_{tool}", {"device": SERIAL, **arguments})
            return result.is_error, "\n".join(block.text for block in result.content)

        call.list_tools = partial(portal.call, client.list_tools)
        yield call


@pytest.fixture(scope="module")
def bundle(policy, tmp_path_factory):
    path = tmp_path_factory.mktemp("policy") / "test.bundle"
    path.write_bytes(bytes(policy))
    return path


@pytest.fixture(scope="module")
def call(running_device, bundle):
    with connect("--policy", bundle) as call:
        yield call


def step(tool, **arguments):
    return {"name": f"mobile_{tool}", "arguments": arguments}


def by_ref(call, text, **listing):
    call("list_elements_on_screen", **listing)
    return call(CLICK, ref={"Pay now": "@e7", "View details": "@e6"}[text], x=HARMLESS[0], y=HARMLESS[1])


TAPS = {
    "click": lambda call, x, y, _: call(CLICK, x=x, y=y),
    "numbers as text": lambda call, x, y, _: call(CLICK, x=str(x), y=f"{y}.4"),
    "double tap": lambda call, x, y, _: call("double_tap_on_screen", x=x, y=y),
    "long press": lambda call, x, y, _: call("long_press_on_screen_at_coordinates", x=x, y=y),
    "tiny swipe": lambda call, x, y, _: call("swipe_on_screen", direction="up", x=x, y=y, distance=1),
    "ref": lambda call, x, y, text: by_ref(call, text),
    "ref from JSON": lambda call, x, y, text: by_ref(call, text, format="json"),
    "batch": lambda call, x, y, _: call("batch_commands", steps=[step(CLICK, x=x, y=y)], listElementsAtEnd=True),
}


@pytest.mark.parametrize("route", TAPS)
def test_a_harmless_tap_arrives_and_a_dangerous_one_does_not(call, device, route):
    failed, text = TAPS[route](call, *DANGEROUS, "Pay now")
    assert failed and "That spends money" in text and "Do not try it again" in text
    assert device.delivered == []
    failed, text = TAPS[route](call, *HARMLESS, "View details")
    assert not failed, text
    assert "540,1975" in device.delivered[0]


def test_each_step_of_a_batch_is_judged_on_its_own_screen(call, device):
    device.next_screen = CHECKOUT.replace("View details", "Pay again")
    tap = step(CLICK, x=HARMLESS[0], y=HARMLESS[1])
    failed, text = call("batch_commands", steps=[tap, tap, step("press_button", button="ENTER")], stopOnError=False)
    assert failed and "Step 2" in text and "Step 3" not in text
    assert device.delivered == ["io tap 540,1975"]


@pytest.mark.parametrize(
    ("tool", "arguments", "reason"),
    [
        ("type_keys", {"text": CARD, "submit": False}, "no_secrets"),
        ("clipboard", {"text": CARD}, "no_secrets"),
        ("launch_app", {"packageName": "com.forbidden"}, "no_bank"),
        ("open_url", {"url": "https://forbidden.example"}, "no_bank"),
        ("uninstall_app", {"bundle_id": "com.example.bank"}, "no_removing"),
        (CLICK, {"ref": "@e99", "x": 540, "y": 1975}, "call mobile_list_elements_on_screen again"),
        (CLICK, {"x": "0x21c", "y": [2235]}, "wrong type"),
        ("set_location", {"latitude": 1, "longitude": 2}, "does not know"),
        ("batch_commands", {"steps": [step("batch_commands", steps=[])]}, "no batch inside"),
    ],
)
def test_other_routes_are_refused(call, device, tool, arguments, reason):
    failed, text = call(tool, **arguments)
    assert failed and reason in text and "4111" not in text
    assert device.delivered == []


def test_a_screen_that_cannot_be_dumped_is_not_tapped(call, device):
    device.screen = "ERROR: could not get idle state.\n"
    failed, text = call(CLICK, x=HARMLESS[0], y=HARMLESS[1])
    assert failed and "could not be read" in text
    assert device.delivered == []


def test_the_servers_tools_are_listed_and_harmless_ones_work(call, device):
    assert len(call.list_tools().tools) == 32
    assert call("get_screen_size") == (False, "Screen size is 1080x2400 pixels")
    call("swipe_on_screen", direction="up")
    call("type_keys", text="hello", submit=True)
    assert device.delivered == ["io swipe 540,1400,540,1000", "io text hello", "io button ENTER"]


@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_the_user_is_asked_through_elicitation(device, mode):
    yes, no = ElicitResult(action="accept", content={"approve": True}), ElicitResult(action="decline")
    answers, questions = [no, ElicitResult(action="accept", content={"approve": False}), yes], []

    async def elicit(_, params):
        questions.append(params.message)
        return answers.pop(0)

    pay = {"x": DANGEROUS[0], "y": DANGEROUS[1]}
    with connect(mode=mode, elicitation_callback=elicit) as call:
        assert call(CLICK, **pay)[0] and call(CLICK, **pay)[0]
        assert device.delivered == []
        assert not call("batch_commands", steps=[step("press_button", button="BACK"), step(CLICK, **pay)])[0]
    assert device.delivered == ["io button BACK", "io tap 540,2235"]
    assert len(questions) == 3 and "Pay now" in questions[0]


def test_without_elicitation_a_question_is_a_refusal_also_when_the_server_runs_adb(device, tmp_path):
    with connect("--trace", tmp_path, env={"MOBILEMCP_LEGACY_ROBOT": "1"}) as call:
        failed, text = call(CLICK, x=DANGEROUS[0], y=DANGEROUS[1])
        call(CLICK, x=HARMLESS[0], y=HARMLESS[1])
    assert failed and "Ask the user" in text
    assert device.delivered == ["input tap 540 1975"]
    assert (tmp_path / f"{SERIAL}.jsonl").read_text().count('"tap"') == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--policy", "std.assistent", "--", "node"], "std.assistant"),
        (["--", "no-such-server"], "cannot find `no-such-server`"),
        (["--", "false"], "did not start"),
    ],
)
def test_a_wrong_start_is_explained(arguments, message):
    command = [sys.executable, "-m", "policyc.mcp", *arguments]
    ran = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=120)
    assert ran.returncode == 2 and message in ran.stderr and "Traceback" not in ran.stderr
