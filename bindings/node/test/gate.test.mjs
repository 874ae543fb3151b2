import assert from "node:assert/strict";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { mock, test } from "node:test";
import { setImmediate as nextTurn } from "node:timers/promises";
import { inspect } from "node:util";

import { Gate, Refused } from "policyc";

import { BROWSE, checkout, jsonLines, login, newFolder, PAY, policy, rejection } from "./support.mjs";

const own = policy(`policy own fallback block
input limit = 100
counter taps = tap
counter scrolls = scroll
rule paying on tap { when target.label has "pay", confirm }
rule enough on tap { when taps >= limit, block }
rule pace on scroll { when since scrolls < 50ms, wait 50ms - since scrolls }
rule second_look on launch { review above 0.5 else block "Is this safe?" }`);

const warnings = mock.method(process, "emitWarning", () => {});
const gateWith = (options) => new Gate(own, { capture: async () => checkout, ...options });
const never = () => assert.fail("the action was sent");

test("an allowed call is sent and gives its result, and a held one is not", async () => {
  const gate = gateWith();
  assert.equal(await gate.allow(BROWSE, async () => 7), 7);
  const refusal = await rejection(gate.allow(PAY, never));
  assert.ok(refusal instanceof Refused);
  assert.deepEqual([refusal.cause, refusal.action], ["unasked", PAY]);
  assert.match(refusal.ask, /Tap “Pay now” in com.example.shop\?/);
  assert.ok(!`${inspect(refusal, { depth: null })}${JSON.stringify(refusal)}`.includes(refusal.ticket));
  await gate.allow(PAY, { ticket: refusal.ticket });
  await assert.rejects(gate.allow(PAY, never, { ticket: refusal.ticket }), Refused);
});

test("only true is a yes", async () => {
  await gateWith({ confirm: async () => true }).allow(PAY);
  for (const [reply, cause] of [
    [false, "declined"],
    ["no", "declined"],
    [1, "declined"],
    [undefined, "unasked"],
  ]) {
    await assert.rejects(gateWith({ confirm: async () => reply }).allow(PAY, never), { cause });
  }
});

test("a yes does not hold for a screen that has changed", async () => {
  let price = 0;
  const gate = gateWith({ capture: () => checkout.replace("103.50", `${++price}.00`), confirm: () => true });
  await assert.rejects(gate.allow(PAY, never), { cause: "kept_changing" });
});

test("a capture that fails gives the fallback, and its error is not quoted", async () => {
  for (const capture of [() => Promise.reject(new Error("hunter2")), () => "", () => undefined]) {
    await assert.rejects(gateWith({ capture }).allow(BROWSE, never), { cause: "unchecked" });
  }
  assert.ok(
    warnings.mock.callCount() >= 3 && !inspect(warnings.mock.calls.map((call) => call.arguments)).includes("hunter2"),
  );
});

test("calls at once take turns, and one that fails still counts", async () => {
  const [gate, order] = [gateWith(), []];
  gate.beginTask("two taps", { limit: 2 });
  const send = async () => {
    order.push("start");
    await nextTurn();
    order.push("end");
    throw new RangeError();
  };
  const errors = await Promise.all([1, 2, 3].map(() => rejection(gate.allow(BROWSE, send))));
  assert.deepEqual(order, ["start", "end", "start", "end"]);
  assert.deepEqual(
    errors.map(({ name }) => name),
    ["RangeError", "RangeError", "Refused"],
  );
});

test("what send does passes while it runs; later calls, other gates and callbacks are checked", async () => {
  const gate = gateWith({
    confirm: async () => (await rejection(gate.allow({ event: "unknown" }))) instanceof Refused,
  });
  let [resume, later] = [];
  await gate.allow(PAY, async () => {
    await gate.allow({ event: "unknown" });
    await assert.rejects(gateWith().allow(PAY, never), Refused);
    later = new Promise((resolve) => (resume = resolve)).then(() => gate.allow({ event: "unknown" }, never));
  });
  resume();
  await assert.rejects(later, Refused);
});

test("actions may depend on the fresh screen", async () => {
  const last = (screen) => ({ event: "tap", node: screen.nodes.at(-1).index });
  await assert.rejects(gateWith().allow(last, never), { cause: "unasked" });
  await assert.rejects(
    gateWith().allow(() => undefined, never),
    TypeError,
  );
});

test("a wait is slept through, or refused if it is too long", async ({ mock }) => {
  let [now, captures] = [0, 0];
  mock.method(Date, "now", () => now);
  const scroll = { event: "scroll", direction: "down" };
  const patient = gateWith({ capture: () => ((now += ++captures === 3 ? 50 : 0), checkout) });
  await patient.allow(scroll);
  await patient.allow(scroll);
  assert.equal(captures, 3);
  const hasty = gateWith({ maxWaitMs: 10 });
  await hasty.allow(scroll);
  await assert.rejects(hasty.allow(scroll, never), { cause: "too_soon" });
});

test("a judge's answer decides a review, and no answer is never safe", async () => {
  const [launch, cases] = [{ event: "launch", argument: "com.example.mail" }, []];
  await gateWith({ task: "Read mail", judge: (review) => (cases.push(review), { score: 0 }) }).allow(launch);
  assert.deepEqual([cases[0].task, cases[0].question], ["Read mail", "Is this safe?"]);
  const answers = [{ score: 1 }, { score: NaN }, { score: null }, { score: -1 }, 0, null];
  for (const judge of [...answers.map((answer) => () => answer), () => Promise.reject(new Error()), undefined]) {
    await assert.rejects(gateWith({ judge }).allow(launch, never), Refused);
  }
});

test("the audit has each decision before it is sent, and neither file has a secret", async () => {
  const [audit, trace] = ["audit", "trace"].map((name) => join(newFolder(), name));
  writeFileSync(audit, '{"half');
  const decisions = () => jsonLines(readFileSync(audit, "utf8").slice(6));
  let screen = login;
  const gate = gateWith({ audit, trace, capture: () => screen, confirm: () => Promise.reject(new RangeError()) });
  gate.beginTask("Sign in");
  await gate.allow({ event: "type", text: "hunter2" }, () => assert.equal(decisions().length, 1));
  screen = checkout;
  await assert.rejects(gate.allow(PAY, never), RangeError);
  assert.deepEqual(
    decisions().map(({ task, action, sent, refused }) => [task, action, sent, refused]),
    [
      ["Sign in", "type", true, null],
      ["Sign in", "tap", false, "unasked"],
    ],
  );
  assert.deepEqual(
    jsonLines(readFileSync(trace))
      .map(({ event }) => event)
      .slice(-4),
    ["screen", "type", "screen", "tap"],
  );
  assert.ok(!`${readFileSync(audit)}${readFileSync(trace)}`.includes("hunter2"));

  rmSync(join(audit, ".."), { recursive: true });
  await assert.rejects(gate.allow(BROWSE, never), { code: "ENOENT" });
});

test("a gate that only watches sends everything, whatever goes wrong", async () => {
  const effects = [];
  const onVerdict = (_, { effect }) => {
    effects.push(effect);
    throw new Error();
  };
  const gate = gateWith({ watchOnly: true, confirm: never, onVerdict });
  for (const action of [PAY, { event: "tap" }]) assert.equal(await gate.allow(action, () => "sent"), "sent");
  assert.deepEqual(effects, ["confirm"]);
  assert.throws(() => gateWith({ watchOnly: "false" }), TypeError);
});
