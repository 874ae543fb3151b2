"""Open-AutoGLM's real agent and handler, with the stand-in `adb` and model."""

import inspect
import json
import re

import pytest

from policyc import Unknown
from policyc.agents import autoglm
from standin import CARD, SERIAL


@pytest.fixture
def handler(device, policy, monkeypatch):
    module = pytest.importorskip("phone_agent.actions.handler")
    monkeypatch.setattr("time.sleep", lambda _: None)
    return autoglm.guard(module.ActionHandler("stand-in"), policy)


@pytest.mark.parametrize("name", ["Tap", "Double Tap", "Long Press", "Swipe"])
def test_autoglm_taps_in_thousandths(handler, device, name):
    def act(y):
        place = [500, y]
        return handler.execute(
            {"_metadata": "do", "action": name, "element": place, "start": place, "end": place}, 1080, 2400
        )

    refused = act(930)
    assert (refused.success, refused.should_finish, device.delivered) == (False, False, [])
    assert "That spends money" in refused.message
    assert act(820).success
    assert "540 1967" in device.delivered[0] or "540 1968" in device.delivered[0]


def test_autoglm_types_no_secret_and_finishes(handler, device):
    assert "no_secrets" in handler.execute({"_metadata": "do", "action": "Type", "text": CARD}, 1080, 2400).message
    assert "does not know" in handler.execute({"_metadata": "do", "action": "Tap"}, 1080, 2400).message
    assert handler.execute({"_metadata": "finish", "message": "done"}, 1080, 2400).should_finish
    assert device.delivered == []


def test_every_action_of_the_handler_is_classified(handler):
    names = re.findall(r'"([\w ]+)": self\._handle_', inspect.getsource(type(handler)))
    fields = {"_metadata": "do", "element": [1, 1], "start": [1, 1], "end": [900, 900], "app": "Settings"}
    readings = {name: autoglm.to_actions({**fields, "action": name}, 1080, 2400) for name in names}
    assert {name for name in names if not readings[name]} == {"Wait", "Take_over", "Note", "Call_API", "Interact"}
    assert not any(isinstance(action, Unknown) for actions in readings.values() for action in actions)


@pytest.mark.parametrize("guarded", [lambda agent: agent, lambda agent: agent.action_handler], ids=["agent", "handler"])
def test_the_model_reads_a_refusal_once_and_only_in_its_own_task(device, policy, model, guarded):
    package = pytest.importorskip("phone_agent")
    config = package.agent.AgentConfig(max_steps=3, device_id=SERIAL, verbose=False)
    agent = package.PhoneAgent(package.model.ModelConfig(base_url=model.url), config)
    autoglm.guard(guarded(agent), policy)
    pay = 'do(action="Tap", element=[500, 930])'
    model.reply = lambda latest: 'finish(message="I may not pay")' if "That spends money" in latest else pay
    assert agent.run("Pay") == "I may not pay"
    assert [json.dumps(request).count("That spends money") for request in model.requests] == [0, 1]
    agent.reset()
    agent.step("Pay")
    agent.reset()
    agent.step("Pay")
    assert "That spends money" not in json.dumps(model.requests[-1])
    assert not any("input" in command for command in device.delivered)
