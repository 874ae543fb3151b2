"""The real DroidRun agent and its adb driver, with a stand-in device and a scripted model.

DroidRun needs another version of `mcp` than the proxy does, so CI runs this file in an environment of its own.
"""

import asyncio
import inspect
import re
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace

import pytest

from policyc.agents import Refused
from policyc.agents.droidrun import guard
from standin import CARD, DANGEROUS, HARMLESS, SERIAL

pytestmark = pytest.mark.skipif(not find_spec("mobilerun"), reason="install policyc with the `droidrun` extra")


@pytest.fixture
def new_agent(device, model, monkeypatch, tmp_path):
    """Makes an agent whose model gives these answers, and then ends the task."""
    monkeypatch.setenv("MOBILERUN_TELEMETRY_ENABLED", "false")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    # The adb client reads its port from the environment on import, so that comes after the stand-in has started.
    import mobilerun
    from async_adbutils import adb
    from llama_index.llms.openai_like import OpenAILike

    assert adb.port == device.port
    monkeypatch.setattr(device, "shell", with_more_answers(device.shell))

    def make(*answers, stealth=False, reasoning=False, **arguments):
        replies = iter(answers)
        model.reply = lambda _: next(replies, call("complete", success="true", message="Done"))
        config = mobilerun.MobileConfig()
        config.device.serial, config.device.portal_mode = SERIAL, "disabled"
        config.agent.streaming, config.agent.reasoning, config.agent.max_steps = False, reasoning, 5
        config.agent.after_sleep_action = config.agent.wait_for_stable_ui = 0
        config.tools.disabled_tools, config.tools.stealth = [], stealth
        config.telemetry.enabled = False
        llm = OpenAILike(model="scripted", api_base=model.url, api_key="none", is_chat_model=True)
        make.names = {"config": config, "llm": llm}
        return mobilerun.MobileAgent("Look at the basket", config=config, llms=llm, **arguments)

    return make


def with_more_answers(shell):
    answers = {
        "date": "Mon Jan 1 12:00:00 UTC 2024",
        "cmd package resolve-activity --brief com.example.bank": "a/.Main",
    }
    return lambda command: answers.get(command) or shell(command)


def call(tool, **arguments):
    parameters = "".join(f'<parameter name="{name}">{value}</parameter>' for name, value in arguments.items())
    return f'Next step.\n<function_calls>\n<invoke name="{tool}">{parameters}</invoke>\n</function_calls>'


def run(agent):
    async def to_the_end():
        return await agent.run()

    return asyncio.run(to_the_end())


def heard(model):
    return str([request["messages"] for request in model.requests])


TAPS = {
    "click_at": lambda x, y: call("click_at", x=x, y=y),
    "click_area": lambda x, y: call("click_area", x1=x - 9, y1=y - 9, x2=x + 9, y2=y + 9),
    "long_press_at": lambda x, y: call("long_press_at", x=x, y=y),
    "swipe": lambda x, y: call("swipe", coordinate=[x, y], coordinate2=[x + 5, y], duration=0.01),
}


@pytest.mark.parametrize("tool", TAPS)
def test_a_harmless_tap_arrives_and_the_model_hears_why_another_did_not(new_agent, policy, device, model, tool):
    agent = guard(new_agent(TAPS[tool](*DANGEROUS), TAPS[tool](*HARMLESS)), policy)
    assert run(agent).success
    assert len(device.delivered) == 1 and f" {HARMLESS[1]}" in device.delivered[0]
    assert "That spends money" in heard(model) and "Do not try it again" in heard(model)
    assert agent.gate.task == "Look at the basket"


def index_of(text, new_agent, model):
    run(new_agent())
    return re.search(rf"(\d+)\. [^\\]*{text}", heard(model))[1]


@pytest.mark.parametrize("tool", ["click", "long_press", "type", "type_secret"])
def test_a_tool_that_takes_an_index_is_refused_in_the_guards_words(new_agent, policy, device, model, tool):
    more = {"type": {"text": "a"}, "type_secret": {"secret_id": "pin"}}.get(tool, {})
    answer = call(tool, index=index_of("Pay now", new_agent, model), **more)
    run(guard(new_agent(answer, credentials={"pin": "1234"}), policy))
    assert device.delivered == [] and "That spends money" in heard(model)


def test_the_stealth_driver_does_not_get_round_the_guard(new_agent, policy, device, model):
    answers = TAPS["swipe"](*DANGEROUS), call("type", text=CARD)
    run(guard(new_agent(*answers, stealth=True), policy))
    assert device.delivered == [] and "That spends money" in heard(model) and "That is a secret" in heard(model)


def test_an_app_that_another_model_picks_is_checked(new_agent, policy, device, model):
    run(guard(new_agent(call("open_app", text="Bank"), '{"package": "com.example.forbidden"}'), policy))
    assert device.delivered == [] and "no_bank" in heard(model)


def test_the_executor_of_a_planning_agent_is_checked(new_agent, policy, device, model):
    plan = "<thought>Pay.</thought><plan>1. Pay</plan>"
    action = '### Thought\nPay.\n### Action\n{"action": "click_at", "x": 540, "y": 2235}\n### Description\nPay.'
    done = '<thought>No.</thought><request_accomplished success="false">Refused</request_accomplished>'
    run(guard(new_agent(plan, action, done, reasoning=True), policy))
    assert device.delivered == [] and "That spends money" in heard(model)


def test_a_person_is_asked_without_holding_up_the_loop(new_agent, device):
    questions = []

    async def confirm(question, _):
        questions.append(question)
        return len(questions) == 2

    run(guard(new_agent(*[TAPS["click_at"](*DANGEROUS)] * 2), "std.assistant", confirm=confirm))
    assert device.delivered == ["input tap 540 2235"] and "Pay now" in questions[0]


def test_a_stop_ends_the_run_and_the_last_words_are_checked(new_agent, rules, model):
    policy = rules(
        'rule quiet on say { when argument has "rude", block "Mind it" }\nrule over on back { when true, stop }'
    )
    answers = call("complete", success="true", message="rude"), call("system_button", button="back")
    result = run(guard(new_agent(*answers), policy))
    assert not result.success and "over" in result.reason
    assert len(model.requests) == 2 and "Mind it" in heard(model)


def test_what_cannot_be_guarded_is_an_error(new_agent, policy):
    from mobilerun import AndroidDriver

    with pytest.raises(TypeError, match="MobileAgent"):
        guard(AndroidDriver(SERIAL), policy)
    with pytest.raises(ValueError, match="already"):
        guard(guard(new_agent(), policy), policy)
    agent = new_agent()
    agent.config.agent.name = "another"
    with pytest.raises(ValueError, match="external"):
        guard(type(agent)("Look", config=agent.config), policy)


def test_a_custom_tool_is_checked_on_its_way_to_adb(new_agent, policy, device, model):
    async def press(*, ctx):
        await ctx.driver.device.shell(["input", "tap", *map(str, DANGEROUS)])

    run(guard(new_agent(call("press"), custom_tools={"press": {"function": press}}), policy))
    assert device.delivered == [] and "That spends money" in heard(model)


CALLS = {
    "looks": """connect ensure_connected get_apps get_clipboard get_date get_ui_tree input_coordinate_size
        list_packages screenshot""",
    "judged": """clear_app_data drag grant_permission input_text install_app open_deep_link press_button press_key_code
        set_clipboard start_app stop_app swipe tap uninstall_app""",
    "fallback": "global_action",
}
TOOLS = """click click_area click_at complete long_press long_press_at open_app swipe system_button type type_secret
    type_text wait"""


def test_every_call_of_every_driver_and_every_tool_is_taken_as_listed(new_agent, policy, device):
    from mobilerun.agent.utils import signatures
    from mobilerun_core_local.driver import android, cloud, ios, recording, stealth, visual_remote

    modules = android, cloud, ios, recording, stealth, visual_remote
    drivers = [kind for module in modules for name, kind in vars(module).items() if name.endswith("Driver")]
    methods = [each for kind in drivers for each in inspect.getmembers(kind, inspect.iscoroutinefunction)]

    async def answer(*_, **__):
        return {
            "a11y_tree": {
                "text": "Basket",
                "clickable": True,
                "boundsInScreen": {"right": 1080, "bottom": 2400, "left": 0, "top": 0},
            }
        }

    unknown = []
    agent = guard(new_agent(), policy, watch_only=True, on_verdict=lambda _, it: unknown.append(bool(it.fallback)))
    agent.driver = SimpleNamespace(platform="Android", **{name: answer for name, _ in methods})
    agent.registry, agent.action_ctx = SimpleNamespace(tools={}), SimpleNamespace(driver=agent.driver)

    def taken_as(name, method):
        _, *parameters = inspect.signature(method).parameters.values()
        named = [each for each in parameters if each.kind is each.POSITIONAL_OR_KEYWORD]
        given = {each.name: 500 if each.annotation == "int" else "a" for each in named if each.default is each.empty}
        defaults = {each.name: each.default for each in named}
        unknown.clear()
        asyncio.run(getattr(agent.action_ctx.driver, name)(**defaults | given))
        return "fallback" if any(unknown) else "judged" if unknown else "looks"

    taken = {(name, taken_as(name, method)) for name, method in methods if not name.startswith("_")}
    assert taken == {(name, kind) for kind, names in CALLS.items() for name in names.split()}
    assert set(re.findall(r'register\(\s*"(\w+)"', inspect.getsource(signatures))) == set(TOOLS.split())

    agent.driver.platform = "iOS"
    assert taken_as("tap", android.AndroidDriver.tap) == "fallback"


def test_a_share_of_the_screen_is_not_taken_for_a_pixel(new_agent, policy):
    agent = guard(new_agent(), policy)
    run(agent)
    with pytest.raises(Refused):
        asyncio.run(agent.action_ctx.driver.tap(0.5, 0.93))


def test_the_documented_example_runs(new_agent, device, model):
    new_agent(TAPS["click_at"](*DANGEROUS))
    page = (Path(__file__).parents[3] / "docs" / "wrappers.md").read_text("utf-8")
    exec(re.search(r"## DroidRun\n+```python\n(.*?)```", page, re.DOTALL)[1], dict(new_agent.names))
    assert device.delivered == [] and len(model.requests) == 2
