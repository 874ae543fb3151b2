"""Both gates under asyncio: one task's allowed call opens nothing for another."""

import asyncio
import time

import pytest

from policyc import Error, Tap
from policyc.agents import AsyncGate, Gate, Refused
from policyc.judge import Answer
from standin import CHECKOUT, DANGEROUS, HARMLESS


async def capture():
    await asyncio.sleep(0)
    return CHECKOUT


async def tap(gate, point, meanwhile=None):
    """Whether the tap was sent."""
    meanwhile = meanwhile or (lambda: asyncio.sleep(0.01))
    try:
        if isinstance(gate, AsyncGate):
            async with gate.allow(Tap(*point)):
                await meanwhile()
        else:
            with gate.allow(Tap(*point)):
                await meanwhile()
    except Refused:
        return False
    return True


@pytest.fixture(params=[Gate, AsyncGate])
def make(request):
    return lambda policy: request.param(policy, capture if request.param is AsyncGate else lambda: CHECKOUT)


def test_other_tasks_are_checked_meanwhile_and_afterwards(make, policy):
    gate = make(policy)

    async def main():
        return [*await asyncio.gather(tap(gate, HARMLESS), tap(gate, DANGEROUS)), await tap(gate, DANGEROUS)]

    assert asyncio.run(main()) == asyncio.run(main()) == [True, False, False]


def test_a_task_that_a_block_starts_is_checked_but_the_block_is_not(make, policy):
    gate, sent = make(policy), []

    async def inside():
        sent.append(await tap(gate, DANGEROUS))
        sent.extend(await asyncio.wait_for(asyncio.gather(tap(gate, DANGEROUS), tap(gate, HARMLESS)), 30))

    assert asyncio.run(tap(gate, HARMLESS, inside))
    assert sent == [True, False, True]


def test_calls_that_overlap_do_not_share_an_allowance(make, rules):
    gate = make(rules("counter taps = tap\nrule one on tap { when taps >= 1, block }"))

    async def main():
        return await asyncio.gather(tap(gate, HARMLESS), tap(gate, HARMLESS))

    assert asyncio.run(main()) == [True, False]


def test_a_question_is_awaited_and_a_cancelled_one_frees_the_gate(rules):
    async def main():
        replies = asyncio.Queue()
        asks = rules('rule ask on tap { when target.label has "pay", confirm }')
        gate = AsyncGate(asks, capture, confirm=lambda *_: replies.get())
        with pytest.raises(asyncio.TimeoutError):
            await asyncio.wait_for(tap(gate, DANGEROUS), 0.05)
        replies.put_nowait(True)
        replies.put_nowait(False)
        return [await tap(gate, DANGEROUS), await tap(gate, DANGEROUS)]

    assert asyncio.run(main()) == [True, False]


def test_a_judge_that_blocks_does_not_hold_up_the_loop(rules):
    ticks = []

    class Judge:
        wants_screenshots = False

        def review(self, _):
            for _ in range(500):
                if ticks:
                    return Answer(0.0)
                time.sleep(0.01)

    async def main():
        asyncio.get_running_loop().call_later(0.02, ticks.append, 1)
        gate = AsyncGate(rules("rule look on tap { review above 0.5 else block }"), capture, judge=Judge())
        return await tap(gate, HARMLESS)

    assert asyncio.run(main())


def test_any_other_use_of_allow_fails_closed(policy):
    gate = AsyncGate(policy, capture)

    async def awaited():
        await gate.allow(Tap(*DANGEROUS))

    for misuse in (
        lambda: asyncio.run(awaited()),
        lambda: bool(gate.allow(Tap(*DANGEROUS))),
        lambda: gate.allow(Tap(*DANGEROUS)).__enter__(),
    ):
        with pytest.raises(TypeError, match="async with"):
            misuse()
    with pytest.warns(RuntimeWarning, match="async with"):
        gate.allow(Tap(*DANGEROUS))
    with pytest.raises(Error, match="went unchecked"):
        gate.allow(Tap(*HARMLESS))


def test_a_plain_gate_does_not_take_a_coroutine_for_a_reply(rules):
    async def confirm(*_):
        return True

    with pytest.raises(TypeError, match="AsyncGate"):
        Gate(rules("rule ask on tap { confirm }"), lambda: CHECKOUT, confirm=confirm).allow(Tap(*HARMLESS))
