import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { test } from "node:test";

import { chromium } from "playwright-core";
import { Guard } from "policyc";

import { checkout, PAY, policy } from "./support.mjs";

const dist = new URL("../dist/", import.meta.url);
const PAGE = '<script type="importmap">{"imports": {"policyc/runtime": "/browser/browser.js"}}</script>';

test("policyc/runtime gives Node's verdict in Chromium, without the compiler", async (context) => {
  const bundle = policy('policy own fallback block\nrule paying on tap { when target.label has "pay", confirm }');
  const requested = [];
  const server = createServer(async ({ url }, response) => {
    requested.push(url);
    const body =
      { "/": PAGE, "/own.bundle": bundle.bytes() }[url] ?? (await readFile(new URL(`.${url}`, dist)).catch(() => {}));
    response.writeHead(body ? 200 : 404, { "content-type": url.endsWith(".js") ? "text/javascript" : "text/html" });
    response.end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  context.after(() => server.close());
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath });
  context.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${server.address().port}/`);

  const inPage = async ([xml, action]) => {
    const { Guard, init } = await import("policyc/runtime");
    const bytes = await (await fetch("/own.bundle")).arrayBuffer();
    const failure = (work) => work().catch(({ message }) => message);
    const errors = [await failure(async () => new Guard(bytes)), await failure(() => init("/absent.wasm"))];
    await init();
    const guard = new Guard(bytes, { salt: new Uint8Array(32) });
    guard.observe(xml, { now: 0 });
    return { errors, verdict: guard.check(action, { now: 0 }) };
  };
  const { errors, verdict } = await page.evaluate(inPage, [checkout, PAY]);

  const guard = new Guard(bundle, { salt: new Uint8Array(32) });
  guard.observe(checkout, { now: 0 });
  assert.equal(verdict.effect, "confirm");
  assert.deepEqual(verdict, guard.check(PAY, { now: 0 }));
  assert.match(errors.join("\n"), /await init\(\).*\n.*404/);
  assert.ok(requested.includes("/runtime.wasm") && !requested.includes("/policyc.wasm"));
});
