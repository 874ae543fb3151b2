import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import * as policyc from "policyc";

import { BROWSE, checkout, login, newFolder, PAY, policy, read } from "./support.mjs";

const { Bundle, check, compile, goesAhead, Guard, partial } = policyc;

const SOURCE = `policy own fallback block
input limit = 2
input names: texts = []
setting pause = 1s
counter taps = tap
rule no_paying on tap { when target.label has "pay", confirm "Pay?" }
rule enough on tap { when taps >= limit, block }`;
const own = policy(SOURCE);

function watching(dump = checkout, options = {}) {
  const guard = new Guard(own, options);
  guard.observe(dump);
  return guard;
}

test("a dump is text, bytes in any Unicode encoding, or parsed JSON", () => {
  const json = { app: "a.b", windows: [{ bounds: [0, 0, 1080, 2400], children: [] }] };
  json.windows[0].children.push({ text: "Pay \ud83d", clickable: true, bounds: [0, 2000, 1080, 2400] });
  const utf16 = Buffer.from(`\ufeff${checkout}`, "utf16le");
  const long = checkout.replace("Total", "é".repeat(100)).replace("<node", `${" ".repeat(2 << 20)}<node`);
  const texts = [checkout, `\ufeff${checkout.replaceAll("\n", "\r\n")}\nUI hierchary dumped to: /dev/tty`, long];
  for (const dump of [...texts, Buffer.from(checkout), utf16, Buffer.from(utf16).swap16(), json]) {
    assert.equal(watching(dump).check(PAY).rule, "no_paying");
  }
});

test("an unreadable dump throws, and no action is judged by the screen before", () => {
  const circular = {};
  circular.self = circular;
  for (const dump of ["", "<html>", checkout.slice(0, 900), null, 7, {}, circular, Promise.resolve(checkout)]) {
    const guard = watching();
    assert.throws(() => guard.observe(dump), policyc.ScreenError);
    assert.equal(guard.check(BROWSE).effect, "block");
    assert.equal(guard.screen, null);
  }
});

test("a partial capture, a stale screen and an unknown action get the fallback", () => {
  assert.equal(watching(partial(checkout)).check(BROWSE).fallback, "partial_screen");
  const guard = watching();
  assert.equal(guard.check({ event: "click", x: 1, y: 1 }).effect, "block");
  assert.ok(goesAhead(guard.check(BROWSE)));
  guard.record(BROWSE);
  assert.equal(guard.check(BROWSE).fallback, "stale_screen");
});

test("a malformed action or option is a TypeError that quotes no typed text", () => {
  const guard = watching();
  const actions = [
    null,
    "tap",
    { event: "tap" },
    { ...PAY, x: NaN },
    { ...PAY, display: "2" },
    { event: "reset" },
    { event: "type", text: ["hunter2"] },
  ];
  for (const action of actions) {
    assert.throws(
      () => guard.check(action),
      (error) => error instanceof TypeError && !error.message.includes("hunter2"),
    );
  }
  assert.throws(() => guard.check(PAY, 1000), TypeError);
  assert.throws(() => new Guard(own, { locale: "fr" }), /there is no option `locale`/);
  assert.equal(guard.check(PAY).effect, "confirm");
});

test("a ticket lifts a confirm when the host gives it, and survives a restore", () => {
  const first = watching();
  const { ticket } = first.check(PAY);
  assert.equal(first.check({ ...PAY, ticket }).effect, "confirm");
  assert.equal(watching().check(PAY, { ticket }).effect, "confirm");
  const second = new Guard(own);
  second.restore(first.save());
  second.observe(checkout);
  assert.equal(second.check(PAY, { ticket }).effect, "allow");
  assert.throws(() => second.restore(Buffer.from("junk")), policyc.StateError);
});

test("a scan names the screen's nodes, and the status counts what was recorded", () => {
  const guard = watching();
  const held = guard.scan().controls.filter(({ verdict }) => !goesAhead(verdict));
  assert.deepEqual(
    held.map(({ node }) => guard.screen.nodes[node].label),
    ["Pay now"],
  );
  guard.record(BROWSE);
  guard.replace(policy(SOURCE.replace("own", "next")));
  assert.deepEqual([guard.bundle.name, guard.status().counters], ["next", { taps: 1 }]);
});

test("values are checked, and a task that cannot begin leaves the fallback", () => {
  assert.equal(
    watching(checkout, { values: { limit: 0, names: new Set(["a"]), pause: "5m" } }).check(BROWSE).rule,
    "enough",
  );
  const bad = [
    { limit: undefined },
    { limit: NaN },
    { limit: 1.5 },
    { limit: 1n },
    { limt: 1 },
    { pause: 1 },
    new Map(),
    null,
  ];
  for (const values of bad) {
    const guard = watching();
    assert.throws(() => guard.beginTask(values), policyc.SettingError);
    assert.equal(guard.check(BROWSE).effect, "block");
    guard.beginTask({ limit: 1 });
    assert.equal(guard.check(BROWSE).effect, "allow");
  }
});

test("redact masks a password in the form that it was given", () => {
  const dump = login.replace('text="" resource-id="com.example.bank:id/password"', 'text="hunter2" resource-id="p"');
  const guard = new Guard(own);
  assert.ok(dump.includes("hunter2") && !guard.redact(dump).includes("hunter2"));
  assert.match(guard.redact(dump), /Welcome back/);
  assert.equal(guard.redact(Buffer.from(dump)).toString(), guard.redact(dump));
  const node = { text: "hunter2", password: true, bounds: [0, 0, 9, 9] };
  const masked = guard.redact({ app: "a.b", windows: [{ bounds: [0, 0, 9, 9], children: [node] }] });
  assert.ok(masked.app === "a.b" && !JSON.stringify(masked).includes("hunter2"));
});

test("a released, signed bundle loads only with its key and a serial that is high enough", () => {
  const bytes = read("tests/frozen/format-1/language.bundle");
  const key = Buffer.from(read("tests/frozen/format-1/signer.pub").toString().trim(), "hex");
  assert.equal(new Bundle(bytes, { keys: [key], minSerial: 7, now: 0 }).serial, 7);
  for (const options of [{ keys: [] }, { keys: [new Uint8Array(32)] }, { keys: [key], minSerial: 8 }]) {
    assert.throws(() => new Bundle(bytes, { now: 0, ...options }), policyc.BundleError);
  }
  assert.throws(() => new Bundle(own.bytes(), { keys: [key] }), policyc.BundleError);
  assert.throws(() => new Bundle(bytes.subarray(0, -200)), policyc.BundleError);
  for (const options of [{ keys: undefined }, { key }, { keys: [key.subarray(1)] }, { minSerial: 1 }]) {
    assert.throws(() => new Bundle(bytes, options), TypeError);
  }
});

test("policies and their imports are read from disk, in any Unicode encoding", () => {
  const folder = newFolder();
  mkdirSync(join(folder, "lib"));
  writeFileSync(join(folder, "lib/words.policy"), Buffer.from('\ufeffkeywords costly { "pay" }\r\n', "utf16le"));
  const path = join(folder, "main.policy");
  writeFileSync(
    path,
    "policy main fallback block\nuse lib.words\nrule r on tap { when target.label has costly, block }",
  );
  writeFileSync(join(folder, "main.bundle"), compile(path, { serial: 3 }).bytes());
  for (const given of [path, pathToFileURL(path), join(folder, "main.bundle")]) {
    const guard = new Guard(given);
    guard.observe(checkout);
    assert.equal(guard.check(PAY).rule, "r");
  }
  for (const given of [join(folder, "absent.policy"), folder, "std.asistant"]) {
    assert.throws(() => new Guard(given), policyc.CompileError);
  }
  assert.throws(() => new Guard(join(folder, "absent.bundle")), policyc.BundleError);
});

test("an error has its diagnostics", () => {
  const sources = { "a.policy": "let missing = 1\nlet é = 2" };
  assert.deepEqual(
    check("a.policy", { sources }).map(({ severity, file, line, column }) => [severity, file, line, column])[0],
    ["error", "a.policy", 2, 5],
  );
  assert.throws(
    () => policy("let missing = 1\nlet a = mising"),
    (error) => error.diagnostics[0].help.includes("`missing`") && error.message.includes("test.policy:2:9"),
  );
});

test("deep nesting is an error, not a crash", () => {
  for (const depth of [500, 100_000]) {
    assert.throws(() => policy(`let a = ${"(".repeat(depth)}1${")".repeat(depth)}`), policyc.CompileError);
  }
  const deep = `<hierarchy>${'<node bounds="[0,0][9,9]">'.repeat(20_000)}${"</node>".repeat(20_000)}</hierarchy>`;
  assert.equal(watching(deep).check(BROWSE).effect, "block");
  const nested = (depth) =>
    `{"app":"a.b","windows":[${'{"bounds":[0,0,9,9],"children":['.repeat(depth)}${"]}".repeat(depth)}]}`;
  assert.equal(watching(nested(500)).check({ event: "back" }).effect, "allow");
  assert.equal(watching(nested(20_000)).check(BROWSE).effect, "block");
});
