import assert from "node:assert/strict";
import { test } from "node:test";

import { Refused } from "policyc";
import { guard } from "policyc/midscene";

import { connect, planner } from "./standin/midscene.mjs";
import { policy, rejection } from "./support.mjs";

const nothing = policy(`policy nothing fallback block
rule all on tap, long_press, swipe, scroll, type, submit, back, home, key, launch, open, shell, grant { block }`);
const anything = policy("policy anything fallback block");

// Midscene's points are the stand-in's pixels halved.
const located = (x, y) => ({ center: [x, y], rect: { left: x, top: y, width: 1, height: 1 } });
const locate = located(270, 1117);

/** For each action of the agent: its parameters, and how the guard reads the first thing that it sends. */
const ACTIONS = {
  Tap: [{ locate }, { event: "tap", x: 540, y: 2234 }],
  DoubleClick: [{ locate }, { event: "tap", x: 540, y: 2234 }],
  LongPress: [{ locate }, { x: 540, y: 2234 }],
  Input: [
    { value: "it's 5 €", mode: "typeOnly" },
    { event: "type", text: "it's 5 €" },
  ],
  ClearInput: [{}, { event: "type", text: "" }],
  KeyboardPress: [{ keyName: "Enter" }, { event: "submit" }],
  CursorMove: [{ direction: "left" }, { event: "key", argument: "DPAD_LEFT" }],
  Scroll: [{ direction: "down" }, { x: 270, y: 600 }],
  Swipe: [
    { start: located(100, 400), end: located(100, 200) },
    { x: 200, y: 800 },
  ],
  DragAndDrop: [
    { from: located(100, 400), to: locate },
    { x: 200, y: 800 },
  ],
  PullGesture: [{ direction: "down" }, { x: 540, y: 360 }],
  Pinch: [
    { direction: "in", locate },
    { x: 540, y: 2234 },
  ],
  RunAdbShell: [{ command: "pm clear a.b" }, { event: "shell", argument: "pm clear a.b" }],
  Launch: [{ uri: "Gmail" }, { event: "launch", argument: "com.google.android.gm" }],
  Terminate: [{ uri: "a.b" }, { event: "shell", argument: "am force-stop a.b" }],
  AndroidBackButton: [{}, { event: "back" }],
  AndroidHomeButton: [{}, { event: "home" }],
  AndroidRecentAppsButton: [{}, { event: "key", argument: "APP_SWITCH" }],
};

async function perform(agent, name, parameters) {
  return (await agent.getActionSpace()).find((action) => action.name === name).call(parameters);
}

async function refusalOf(promise) {
  let error = await rejection(promise);
  while (!(error instanceof Refused) && error.cause) error = error.cause;
  assert.ok(error instanceof Refused, error.stack);
  return error;
}

test("each of the package's actions is read as what it does, and none gets past a refusal", async () => {
  const { agent, sent } = await connect();
  guard(agent, nothing);
  const names = (await agent.getActionSpace()).map(({ name }) => name).filter((name) => name !== "Sleep");
  assert.deepEqual(names.sort(), Object.keys(ACTIONS).sort());
  for (const [name, [parameters, expected]] of Object.entries(ACTIONS)) {
    const { action, verdict } = await refusalOf(perform(agent, name, parameters));
    assert.deepEqual({ name, ...action, rule: verdict.rule }, { name, ...action, ...expected, rule: "all" });
  }
  assert.deepEqual(sent(), []);
});

test("no step of an allowed action gets the fallback", async () => {
  const { agent, sent, dumps } = await connect();
  guard(agent, anything);
  await perform(agent, "DoubleClick", { locate });
  assert.deepEqual([sent(), dumps()], [Array(2).fill("shell input tap 540 2234"), 1]);
  await perform(agent, "Input", { locate: located(200, 815), value: "two words" });
  assert.equal(sent().at(-1), 'shell input text "two%swords"');
  for (const uri of ["https://example.com/?a=1&b=2", "a.b/.Main", "a.b"]) await perform(agent, "Launch", { uri });
  assert.equal(sent().filter((command) => command.startsWith("shell am start")).length, 3);
});

test("a command that hides in an argument gets the fallback", async () => {
  const { agent, sent } = await connect();
  guard(agent, anything);
  const yadb = "app_process -Djava.class.path=/data/local/tmp/yadb /data/local/tmp com.ysbing.yadb.Main";
  const calls = [
    ...["https://a.b;reboot", "a.b;reboot", "a.b/.Main`reboot`"].map((uri) => ["Launch", { uri }]),
    ["Terminate", { uri: "a.b; input tap 540 2234" }],
    ["RunAdbShell", { command: `${yadb} -keyboard 'a'; reboot; echo 'b'` }],
    ["RunAdbShell", { command: `${yadb} -touch 540 2234 10` }],
  ];
  for (const call of calls) assert.equal((await refusalOf(perform(agent, ...call))).cause, "unchecked");
  await assert.rejects((await agent.interface.getAdb()).adbExec(["reboot"]), Refused);
  assert.deepEqual(sent(), []);
  assert.throws(() => guard(agent, anything), /guarded already/);
});

test("a touch on another display gets the fallback", async () => {
  const { agent } = await connect({ displayId: 2 });
  guard(agent, anything);
  assert.equal((await refusalOf(perform(agent, "Tap", { locate }))).cause, "unchecked");
});

test("the model reads a refusal, and plans again", async (context) => {
  const tap = (bbox) =>
    `<action-type>Tap</action-type><action-param-json>${JSON.stringify({ locate: { prompt: "it", bbox } })}</action-param-json>`;
  const model = await planner([
    tap([400, 920, 600, 940]),
    tap([400, 845, 600, 865]),
    '<complete success="true">Left</complete>',
  ]);
  context.after(model.close);
  const { agent, sent } = await connect({}, model);
  await guard(agent, "std.assistant").aiAct("Leave the basket");
  assert.match(model.prompts[1], /Refused by policy; nothing was sent to the device.*Pay now.*Ask the user/);
  assert.doesNotMatch(model.prompts[1], /gate\.js/);
  assert.match(sent().join("\n"), /^shell input swipe (5\d\d 20\d\d) \1 150$/);
});
