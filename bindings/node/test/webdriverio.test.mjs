import assert from "node:assert/strict";
import { test } from "node:test";

import { AppiumProtocol, MJsonWProtocol, WebDriverProtocol } from "@wdio/protocols";
import { Refused } from "policyc";
import { guard } from "policyc/webdriverio";
import { Key, remote } from "webdriverio";

import { appium } from "./standin/appium.mjs";
import { checkout, login, policy, rejection } from "./support.mjs";

process.env.DISABLE_WEBDRIVERIO_DEPRECATION_WARNINGS = "1";

const ANDROID = { platformName: "Android", "appium:automationName": "UiAutomator2", "appium:appPackage": "a.b" };
const paying = policy(`policy paying fallback confirm
rule paying on tap { when target.label has ["pay", "delete"], confirm }`);
const nothing = policy(`policy nothing fallback block
rule all on tap, long_press, swipe, scroll, type, submit, back, home, key, launch, open, shell, grant { block }`);

async function connect(context, source = checkout, capabilities = ANDROID, options = {}) {
  const device = await appium(source);
  context.after(device.close);
  const address = { hostname: "127.0.0.1", port: device.port, logLevel: "silent", connectionRetryCount: 0 };
  return { device, browser: await remote({ ...address, capabilities, ...options }) };
}

/** Each call's strongest reading, under a policy that lets none through. */
async function assertReadings({ browser, device }, cases) {
  guard(browser, nothing);
  for (const [call, expected] of cases) {
    const refusal = await rejection(call());
    assert.ok(refusal instanceof Refused, `${call}: ${refusal.stack}`);
    assert.deepEqual({ call, ...refusal.action }, { call, ...refusal.action, ...expected });
  }
  assert.deepEqual(device.sent, []);
}

test("every way to tap a dangerous control is refused, in words for the model", async (context) => {
  const { browser, device } = await connect(context);
  guard(browser, "std.assistant");
  const pay = await browser.$("~Pay now");
  const ways = [
    () => browser.$("~Pay now").click(),
    async () => (await browser.$$("~Pay now"))[0].click(),
    () => browser.$("~Total").$("~Pay now").click(),
    () => pay.click({ x: 5, y: 5 }),
    () => pay.tap(),
    () => pay.longPress(),
    () => pay.doubleClick(),
    () => browser.tap({ x: 540, y: 2235 }),
    () => browser.elementClick(pay.elementId),
    () => browser.action("pointer").move(540, 2235).down().up().perform(),
    () => browser.execute("mobile:clickGesture", { element: "Apply", elementId: undefined, x: 0, y: 675 }),
    () => browser.execute("mobile: shell", { command: "input", args: ["tap", 540, 2235] }),
  ];
  for (const way of ways) {
    const refusal = await rejection(way());
    assert.match(`${way} ${refusal.message}`, /Refused by policy; nothing was sent.*Pay now.*Ask the user/s);
  }
  assert.deepEqual(
    device.sent.filter((request) => request !== "DELETE /actions"),
    [],
  );
  await browser.$("~Keep browsing").click();
  assert.equal(device.sent.at(-1), "POST /element/Keep browsing/click");
});

test("Android's commands are read as what they do", async (context) => {
  const session = await connect(context, login);
  const { browser } = session;
  const area = { left: 0, top: 0, width: 102, height: 202, direction: "up" };
  await assertReadings(session, [
    [() => browser.$("~Password").addValue("x"), { event: "type", text: "x", x: 540, y: 975 }],
    [() => browser.$("~Password").clearValue(), { event: "type", text: "" }],
    [() => browser.keys(["a", Key.Enter]), { event: "type", text: "a\n" }],
    [() => browser.pressKeyCode(66), { event: "submit" }],
    [() => browser.appiumPressKeyCode(50, 4096), { event: "unknown" }],
    [() => browser.back(), { event: "back" }],
    [() => browser.background(-1), { event: "home" }],
    [() => browser.activateApp("a.b"), { event: "launch", argument: "a.b" }],
    [() => browser.deepLink("app://x", "a.b"), { event: "open", argument: "app://x" }],
    [() => browser.removeApp("a.b"), { event: "shell", argument: "pm uninstall a.b" }],
    [() => browser.pullFile("/sdcard/it's"), { event: "shell", argument: "pull '/sdcard/it'\\''s'" }],
    [() => browser.setClipboard("aGk="), { event: "type", text: "hi" }],
    [
      () => browser.execute("mobile: changePermissions", { permissions: "CAMERA" }),
      { event: "grant", argument: "CAMERA" },
    ],
    [() => browser.execute("mobile: swipeGesture", area), { event: "swipe", x: 51, y: 201, to: [51, 1] }],
    [() => browser.execute("mobile: clickGesture", { x: "1", y: 2 }), { event: "unknown" }],
    [() => browser.execute("mobile: somethingNew"), { event: "unknown" }],
    [() => browser.execute("document.forms[0].submit()"), { event: "unknown" }],
    [() => browser.stopRecordingScreen("https://example.com/upload"), { event: "unknown" }],
    [
      () => browser.findElement("-android uiautomator", "new UiScrollable(new UiSelector()).click()"),
      { event: "unknown" },
    ],
  ]);
});

test("a locator that scrolls is checked, and one that only finds is not", async (context) => {
  const { browser } = await connect(context);
  guard(browser, nothing);
  await browser.findElement("-android uiautomator", 'new UiSelector().text("UiScrollable(")');
  const locator = 'new UiScrollable(new UiSelector().scrollable(true)).scrollTextIntoView("Gift")';
  assert.equal((await rejection(browser.findElement("-android uiautomator", locator))).verdict.rule, "all");
});

test("each of the package's protocol commands is checked, or is known to only look", async (context) => {
  const { browser, device } = await connect(context);
  guard(browser, nothing);
  const sample = ({ type }) =>
    [
      [/^\(?string(?!\[)/, "Apply"],
      [/\[\]/, []],
      [/number/, 1],
      [/boolean/, true],
      [/./, {}],
    ].find(([form]) => form.test(type))[1];
  const passed = [];
  const endpoints = [WebDriverProtocol, AppiumProtocol, MJsonWProtocol].flatMap(Object.values);
  const commands = endpoints.flatMap(({ POST, DELETE }) => [POST ?? [], DELETE ?? []].flat());
  for (const { command, variables = [], parameters } of commands) {
    if (command === "deleteSession") continue;
    const args = [...variables.map(() => "Apply"), ...parameters.filter(({ required }) => required).map(sample)];
    await browser[command](...args).then(
      () => passed.push(command),
      (error) => assert.ok(error instanceof Refused, `${command} is not classified: ${error.message}`),
    );
  }
  assert.ok(commands.length > 100 && device.sent.length > 10);
  const looks = /^(appium)?([gG]et|[iI]s|find|query|compare|print|logEvent)|Timeouts?$|Wait$|RecordingScreen$/;
  // The sample for `performActions` is an empty list.
  assert.deepEqual(passed.filter((name) => !looks.test(name)).sort(), [
    "performActions",
    "releaseActions",
    "switchAppiumContext",
  ]);
});

test("an element that was found before the guard cannot act unchecked", async (context) => {
  const { browser, device } = await connect(context);
  const early = await browser.$("~Pay now");
  guard(browser, paying);
  await assert.rejects(early.click(), /found before `guard`/);
  assert.deepEqual(device.sent, []);
  assert.throws(() => guard(browser, paying), /guarded already/);
  assert.throws(() => guard(Promise.resolve(browser), paying), /await `remote`/);
});

test("a yes is asked for once, may come later, and covers no hook", async (context) => {
  const [questions, hooked] = [[], []];
  const afterCommand = async (name) => {
    if (["getPageSource", "elementClick"].includes(name))
      hooked.push(await rejection(browser.elementSendKeys("Pay now", "\uE009v")));
  };
  const { browser, device } = await connect(context, checkout, ANDROID, { afterCommand: [afterCommand] });
  guard(browser, paying, { confirm: (question) => question.startsWith("Tap") && questions.push(question) === 1 });
  await browser.elementClick("Pay now");
  assert.deepEqual([questions.length, device.sent], [1, ["POST /element/Pay now/click"]]);
  assert.ok(hooked.length >= 2 && hooked.every((error) => error instanceof Refused));

  const { action, ticket } = await rejection(browser.tap({ x: 540, y: 2235 }));
  await browser.gate.allow(action, () => browser.tap({ x: 540, y: 2235 }), { ticket });
  assert.equal(device.sent.at(-1), "POST mobile: clickGesture");
});

test("a stale element is found again and checked", async (context) => {
  const { browser, device } = await connect(context);
  const effects = new Set();
  guard(browser, paying, { onVerdict: (_, { effect }) => effects.add(effect) });
  device.staleOnce = true;
  await assert.rejects(browser.$("~Pay now").click());
  device.staleOnce = true;
  await browser.$("~Keep browsing").click();
  assert.deepEqual([[...effects], device.sent], [["confirm", "allow"], ["POST /element/Keep browsing/click"]]);
});

test("touches on another display, or in a web view, get the fallback", async (context) => {
  const { browser, device } = await connect(context);
  guard(browser, paying, { confirm: (_, { fallback }) => fallback === "unknown_action" });
  const tap = () => browser.tap({ x: 540, y: 2050 });
  await browser.updateSettings({ currentDisplayId: 2 });
  await assert.rejects(tap(), Refused);
  await browser.updateSettings({ currentDisplayId: -1 });
  await tap();
  context.mock.method(process, "emitWarning", () => {});
  device.source = "<html><body>Keep browsing</body></html>";
  await assert.rejects(tap(), Refused);
});

const IOS = { platformName: "iOS", "appium:automationName": "XCUITest", "appium:bundleId": "com.example.notes" };
const button = (label, y) =>
  `<XCUIElementTypeButton name="${label}" label="${label}" enabled="true" visible="true" x="20" y="${y}" width="350" height="44"/>`;
const frame = 'enabled="true" visible="true" x="0" y="0" width="390" height="844"';
const notes = (content) => `<AppiumAUT><XCUIElementTypeApplication name="Notes" bundleId="com.example.notes" ${frame}>
  <XCUIElementTypeWindow ${frame}>${content}</XCUIElementTypeWindow></XCUIElementTypeApplication></AppiumAUT>`;
const NOTES = notes(button("Show details", 100) + button("Delete account", 700));

test("an iPhone's dangerous control is refused by every way, and a harmless one is tapped", async (context) => {
  const { browser, device } = await connect(context, NOTES, IOS);
  const danger = await guard(browser, "std.assistant").$("~Delete account");
  const ways = [
    () => danger.click(),
    () => danger.tap(),
    () => danger.addValue("x"),
    () => browser.tap({ x: 100, y: 720 }),
    () => browser.execute("mobile: doubleTap", { elementId: danger.elementId }),
    () => browser.action("pointer").move({ origin: danger }).down().up().perform(),
  ];
  for (const way of ways) {
    assert.match(`${way} ${(await rejection(way())).ask}`, /“Delete account” in com.example.notes/);
  }
  assert.deepEqual(device.sent, []);
  await browser.execute("mobile: activeAppInfo");
  await browser.$("~Show details").click();
  assert.deepEqual(device.sent, ["POST mobile: activeAppInfo", "POST /element/Show details/click"]);
});

test("an iPhone's commands are read as what they do", async (context) => {
  const session = await connect(context, NOTES, IOS);
  const { browser } = session;
  await assertReadings(session, [
    [() => browser.activateApp("a.b"), { event: "launch", argument: "a.b" }],
    [() => browser.execute("mobile: pressButton", { name: "home" }), { event: "home" }],
    [() => browser.navigateTo("app://x"), { event: "open", argument: "app://x" }],
    [() => browser.execute("mobile: siriCommand", { text: "Call home" }), { event: "unknown" }],
  ]);
});

test("an iPhone's alert is judged if the page source has it, and else gives the fallback", async (context) => {
  const { browser, device } = await connect(context, NOTES, IOS);
  guard(browser, paying);
  device.alert = "Allow access?";
  assert.equal((await rejection(browser.$("~Show details").click())).verdict.fallback, "unknown_action");
  device.source = notes(
    `<XCUIElementTypeAlert ${frame}>${button("Cancel", 300)}${button("Delete", 400)}</XCUIElementTypeAlert>`,
  );
  assert.equal((await rejection(browser.acceptAlert())).verdict.rule, "paying");
  await browser.$("~Cancel").click();
  assert.deepEqual(device.sent, ["POST /element/Cancel/click"]);
});
