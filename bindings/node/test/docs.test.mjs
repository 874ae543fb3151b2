// Runs each example of docs/node.md as a module, with stand-ins for the names that it leaves open.

import assert from "node:assert/strict";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { Guard } from "policyc";

import { appium } from "./standin/appium.mjs";
import { phone, planner } from "./standin/midscene.mjs";
import { checkout, newFolder, read, root } from "./support.mjs";

test("the manual's examples do what they say", async (context) => {
  const [server, device] = [await appium(checkout), phone()];
  const pay = JSON.stringify({ locate: { prompt: "Pay now", bbox: [400, 920, 600, 940] } });
  const tap = `<action-type>Tap</action-type><action-param-json>${pay}</action-param-json>`;
  const model = await planner([tap, '<complete success="true">It needs your yes</complete>']);
  context.after(() => [server, model].forEach(({ close }) => close()));
  const capabilities = { platformName: "Android", "appium:automationName": "UiAutomator2", "appium:appPackage": "a.b" };
  Object.assign(globalThis, {
    assert,
    xml: checkout,
    appiumOptions: { hostname: "127.0.0.1", port: server.port, logLevel: "silent", capabilities },
    serial: "standin",
    deviceOptions: { androidAdbPath: device.adb, minScreenshotBufferSize: 0 },
    agentOptions: { generateReport: false, modelConfig: model.config },
    bundleUrl: `data:;base64,${Buffer.from(new Guard("std.assistant").bundle.bytes()).toString("base64")}`,
  });
  const printed = context.mock.method(console, "log", () => {});

  const project = newFolder();
  mkdirSync(join(project, "node_modules"));
  symlinkSync(join(root, "bindings/node"), join(project, "node_modules/policyc"));
  for (const name of ["webdriverio", "@midscene"]) {
    symlinkSync(join(root, "bindings/node/node_modules", name), join(project, "node_modules", name));
  }
  process.chdir(project);
  const examples = [
    ...read("docs/node.md")
      .toString()
      .matchAll(/^```js\n(.*?)^```/gms),
  ];
  for (const [index, [, code]] of examples.entries()) {
    writeFileSync(`${index}.mjs`, code);
    await import(pathToFileURL(`${index}.mjs`));
  }

  assert.deepEqual([server.sent, device.sent()], [["POST /element/Keep browsing/click"], []]);
  assert.match(model.prompts[1], /Refused by policy/);
  assert.match(
    printed.mock.calls.map((call) => call.arguments[0]).join("\n"),
    /Refused.*\nTap “Pay now”.*\nsend the tap/,
  );
});
