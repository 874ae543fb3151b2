"""The proxy as a process, between the SDK's client and the real mobile-mcp, whose programs are the stand-in's."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from functools import partial

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.types import ElicitResult

from standin import CARD, CHECKOUT, DANGEROUS, HARMLESS, SERIAL, iphone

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


def test_each_of_the_servers_tools_is_classified(device, tmp_path):
    """Under a policy that forbids everything, a look is sent, an action meets a rule, and the rest the fallback."""
    events = "tap, long_press, swipe, type, key, back, launch, open, shell"
    (tmp_path / "none.policy").write_text(f"policy none fallback block\nrule forbidden on {events} {{ block }}")
    place = {"x": HARMLESS[0], "y": HARMLESS[1]}
    actions = {
        CLICK: place, "double_tap_on_screen": place, "long_press_on_screen_at_coordinates": place,
        "swipe_on_screen": {"direction": "up"}, "type_keys": {"text": "a"}, "press_button": {"button": "BACK"},
        "clipboard": {"text": "a"}, "launch_app": {"packageName": "a"}, "terminate_app": {"packageName": "a"},
        "install_app": {"path": "a"}, "uninstall_app": {"bundle_id": "a"}, "open_url": {"url": "a"},
        "set_orientation": {}, "batch_commands": {"steps": [step(CLICK, **place)]},
    }  # fmt: skip
    unknown = {"set_location", "login_to_cloud_provider", "allocate_remote_device", "release_remote_device"}
    with connect("--policy", tmp_path / "none.policy") as call:
        for tool in (tool.name.removeprefix("mobile_") for tool in call.list_tools().tools):
            # A look is given a device that does not exist, so that the server has nothing to record or save.
            arguments = actions.get(tool, {"device": SERIAL if tool in unknown else "absent"})
            text = call(tool, **arguments)[1]
            assert ("forbidden" in text, "does not know" in text) == (tool in actions, tool in unknown), tool


@pytest.mark.parametrize(("avd", "serial"), [("Pixel_9", "emulator-5556"), ("Old_Pixel", "emulator-5558")])
def test_an_emulator_is_found_by_its_avd(call, device, avd, serial):
    device.emulators = {"emulator-5554": "Tablet", "emulator-5556": "Pixel_9", "emulator-5558": "Old_Pixel"}
    assert "That spends money" in call(CLICK, device=avd, x=DANGEROUS[0], y=DANGEROUS[1])[1]
    assert not call(CLICK, device=avd, x=HARMLESS[0], y=HARMLESS[1])[0]
    device.emulators = {"emulator-5554": avd, serial: "Tablet"}
    assert not call(CLICK, device=avd, x=HARMLESS[0], y=HARMLESS[1])[0]
    assert device.dumped == [serial, serial, "emulator-5554"]


def test_an_avd_that_runs_twice_is_not_guessed_at(call, device):
    device.emulators = {"emulator-5554": "Twin", "emulator-5556": "Twin"}
    failed, text = call(CLICK, device="Twin", x=HARMLESS[0], y=HARMLESS[1])
    assert failed and "could not be read" in text


def test_a_batch_stops_at_a_step_that_the_server_turns_down(call, device):
    steps = [step("open_url", url="ftp://files.example"), step("press_button", button="BACK")]
    failed, text = call("batch_commands", steps=steps)
    assert failed and "Step 1 (mobile_open_url) failed" in text and device.delivered == []
    assert call("batch_commands", steps=steps, stopOnError=False)[0]
    assert device.delivered == ["io button BACK"]
    steps[0] = step("type_keys", text="Hi. Please fix the issue and try again.", submit=False)
    assert not call("batch_commands", steps=steps)[0]


def test_swipes_in_the_legacy_mode_are_checked_as_they_are_sent(device, tmp_path):
    (tmp_path / "swipes.policy").write_text(
        'policy swipes fallback block\nrule held on swipe, tap { when target.label has "pay", block }'
    )
    with connect("--policy", tmp_path / "swipes.policy", env={"MOBILEMCP_LEGACY_ROBOT": "1"}) as call:
        call("swipe_on_screen", direction="up")
        call("swipe_on_screen", direction="left")
        call("swipe_on_screen", direction="up", x=540, y=1600)
        device.screen = CHECKOUT.replace("View details", "Slide to pay")
        assert "held" in call("swipe_on_screen", direction="up")[1]
    sent = ["540 1920 540 480", "864 1200 216 1200", "540 1600 540 880"]
    assert device.delivered == [f"input swipe {path} 1000" for path in sent]


def test_a_swipe_that_the_edge_cuts_short_is_a_tap(call, device):
    device.screen = CHECKOUT.replace("[1040,2310]", "[1080,2400]")
    assert "That spends money" in call("swipe_on_screen", direction="down", x=540, y=2390, distance=900)[1]


TASKS = """policy tasks fallback block
input may_pay: bool = false
rule no_paying on tap { when target.label has "pay" and not may_pay, block }
rule details on tap { when target.label has "details", confirm }
"""


@pytest.fixture
def task_file(tmp_path):
    (tmp_path / "tasks.policy").write_text(TASKS)
    (tmp_path / "task.txt").write_text(json.dumps({"task": "Look around"}))
    return tmp_path / "task.txt"


def test_the_operator_changes_the_task_and_the_model_cannot(device, task_file):
    pay, paying = {"x": DANGEROUS[0], "y": DANGEROUS[1]}, json.dumps({"task": "Pay", "values": {"may_pay": True}})
    with connect("--policy", task_file.with_name("tasks.policy"), "--task-file", task_file) as call:
        assert "no_paying" in call(CLICK, **pay, task="Pay", values={"may_pay": True}, may_pay=True)[1]
        assert "not yours" in call("get_device_logs", saveTo=str(task_file))[1]
        for encoding in ("utf-8", "utf-8-sig", "utf-16"):
            task_file.write_text(paying, encoding)
            assert not call(CLICK, **pay)[0]
        for broken in (paying[:-1], "", "[]", paying.replace("may_pay", "may_play"), paying.replace("values", "value")):
            task_file.write_text(broken)
            text = call(CLICK, **pay)[1]
            assert "mend the task" in text and task_file.name not in text
        task_file.write_text(json.dumps({"task": "Look again"}))
        assert "no_paying" in call(CLICK, **pay)[1]
    assert device.delivered == ["io tap 540,2235"] * 3


def test_a_yes_does_not_outlive_its_task(device, task_file):
    answers = [True, False]

    async def elicit(*_):
        task_file.write_text(json.dumps({"task": "Something else"}))
        return ElicitResult(action="accept", content={"approve": answers.pop(0)})

    options = ["--policy", task_file.with_name("tasks.policy"), "--task-file", task_file]
    with connect(*options, elicitation_callback=elicit) as call:
        assert call(CLICK, x=HARMLESS[0], y=HARMLESS[1])[0]
    assert (answers, device.delivered) == ([], [])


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
    with connect("--trace", tmp_path, "--audit", tmp_path, env={"MOBILEMCP_LEGACY_ROBOT": "1"}) as call:
        failed, text = call(CLICK, x=DANGEROUS[0], y=DANGEROUS[1])
        call(CLICK, x=HARMLESS[0], y=HARMLESS[1])
    assert failed and "nobody could be asked" in text
    assert device.delivered == ["input tap 540 1975"]
    assert (tmp_path / f"{SERIAL}.jsonl").read_text().count('"tap"') == 2
    assert (tmp_path / f"{SERIAL}.audit.jsonl").read_text().count("\n") == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--policy", "std.assistent", "--", "node"], "std.assistant"),
        (["--", "no-such-server"], "cannot find `no-such-server`"),
        (["--task-file", "absent.json", "--", "node"], "cannot use the task in"),
        (["--", "false"], "did not start"),
    ],
)
def test_a_wrong_start_is_explained(arguments, message):
    command = [sys.executable, "-m", "policyc.mcp", *arguments]
    ran = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=120)
    assert ran.returncode == 2 and message in ran.stderr and "Traceback" not in ran.stderr


def test_an_iphone_is_judged_by_the_servers_element_list(call, device):
    device.iphone = iphone.BASKET

    def tap(point):
        return call(CLICK, device=iphone.UDID, x=point[0], y=point[1])

    assert "That spends money" in tap(iphone.DANGEROUS)[1]
    assert "touch a listed element" in tap(iphone.PLAIN_VIEW)[1]
    assert "That is a secret" in call("type_keys", device=iphone.UDID, text=CARD, submit=False)[1]
    assert device.delivered == []
    assert not tap(iphone.HARMLESS)[0]
    assert not call("swipe_on_screen", device=iphone.UDID, direction="up")[0]
    assert len(device.delivered) == 2 and device.dumped == []


def test_an_iphones_app_is_its_bundle_id(device, rules, tmp_path):
    device.iphone = iphone.BASKET
    (tmp_path / "a.bundle").write_bytes(
        bytes(rules('rule shop on tap { when app is "com.example.shop", block "Not here" }'))
    )
    with connect("--policy", tmp_path / "a.bundle", "--adb", tmp_path / "no-adb") as call:
        assert "Not here" in call(CLICK, device=iphone.UDID, x=195, y=702)[1]
