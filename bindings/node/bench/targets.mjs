// Measures the package against its targets, and exits 1 if one is missed. See docs/node.md.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";

import { XMLParser } from "fast-xml-parser";
import { compile, Guard as FullGuard } from "policyc";
import { Guard } from "policyc/runtime";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

const { values: options, positionals: chosen } = parseArgs({
  options: { screens: { type: "string" }, count: { type: "string", default: "100000" } },
  allowPositionals: true,
});
const folder = options.screens
  ? resolve(process.env.INIT_CWD ?? ".", options.screens)
  : here("../../../examples/screens");
const dumps = readdirSync(folder, { recursive: true })
  .filter((name) => name.endsWith(".xml"))
  .map((name) => readFileSync(join(folder, name), "utf8"));
assert.ok(dumps.length > 0, `${folder} has no XML dump`);
const assistant = compile("std.assistant");

function report(what, figure, target, isMet = true) {
  console.log(`${what.padEnd(60)}${figure.padStart(14)}  ${target}${isMet ? "" : ": MISSED"}`);
  if (!isMet) process.exitCode = 1;
}

function size() {
  const scripts = readdirSync(here("../dist/browser")).map((name) => here(`../dist/browser/${name}`));
  const gzipped = [here("../dist/runtime.wasm"), ...scripts].map((file) => gzipSync(readFileSync(file), { level: 9 }));
  const kilobytes = Buffer.concat(gzipped).length / 1000;
  report("policyc/runtime, gzipped", `${kilobytes.toFixed(0)} KB`, "at most 300 KB", kilobytes <= 300);
}

/** In a new process each time, so that reading and compiling the WebAssembly count. */
function start() {
  const scratch = mkdtempSync(join(tmpdir(), "policyc-"));
  writeFileSync(join(scratch, "assistant.bundle"), assistant.bytes());
  const script = `
    const { Guard } = require("policyc/runtime");
    const started = performance.now();
    new Guard(fs.readFileSync(process.argv[1]));
    performance.now() - started`;
  const run = () =>
    Number(execFileSync(process.execPath, ["-p", script, join(scratch, "assistant.bundle")], { cwd: here("..") }));
  const time = median(Array.from({ length: 9 }, run));
  rmSync(scratch, { recursive: true });
  report("a process's first guard, from std.assistant's bundle", `${time.toFixed(1)} ms`, "under 30 ms", time < 30);
  const bytes = assistant.bytes();
  const further = median(Array.from({ length: 3 }, () => timeOf(() => new Guard(bytes))));
  report("each further guard", `${further.toFixed(1)} ms`, "under 30 ms", further < 30);
}

const parser = new XMLParser({ ignoreAttributes: false, attributeNamePrefix: "", preserveOrder: true });
const DANGEROUS = /\b(pay|buy|order|delete|remove|erase|send|share|post|uninstall|sign out|log out|allow|reset)\b/i;

/** What a host without a guard writes: parse, find what is under the finger, and match its words. */
function byHand(xml, { x, y }) {
  const wordsOf = (node) =>
    [node[":@"]?.text, node[":@"]?.["content-desc"], ...childrenOf(node).map(wordsOf)].join(" ");
  const childrenOf = (node) => Object.values(node).find(Array.isArray) ?? [];
  let target;
  const visit = (node) => {
    if (node[":@"]?.clickable === "true") {
      const [left, top, right, bottom] = node[":@"].bounds?.match(/-?\d+/g).map(Number) ?? [];
      if (left <= x && x < right && top <= y && y < bottom) target = node;
    }
    childrenOf(node).forEach(visit);
  };
  parser.parse(xml).forEach(visit);
  return target !== undefined && DANGEROUS.test(wordsOf(target));
}

/** The fastest of several batches, in milliseconds a call. */
function timeOf(work) {
  const batch = () => {
    const started = performance.now();
    for (let call = 0; call < 4; call++) work();
    return (performance.now() - started) / 4;
  };
  return Math.min(...Array.from({ length: 5 }, batch));
}

/** Each dump, with a tap on its middle control. */
function cases(guard) {
  return dumps.map((xml) => {
    guard.observe(xml);
    const points = guard.scan().controls.flatMap(({ point }) => (point ? [point] : []));
    const [x, y] = points[points.length >> 1] ?? [0, 0];
    return [xml, { event: "tap", x, y }];
  });
}

function speed() {
  const [small, full] = [new Guard(assistant), new FullGuard(assistant)];
  const guarded = (guard) => (xml, tap) => (guard.observe(xml), guard.check(tap));
  const [judges, all] = [[guarded(small), guarded(full), byHand], cases(small)];
  const pass = () => all.map((each) => judges.map((judge) => timeOf(() => judge(...each))));
  // The first pass lets V8 optimise each side.
  const times = (pass(), pass());
  const [ofSmall, ofFull, other] = judges.map((_, index) => median(times.map((row) => row[index])));
  report(`fast-xml-parser and a RegExp: median of ${dumps.length} dumps`, `${other.toFixed(2)} ms`, "");
  for (const [name, own] of Object.entries({ "policyc/runtime": ofSmall, policyc: ofFull })) {
    const figure = `${own.toFixed(2)} ms, ${(other / own).toFixed(1)}×`;
    report(`observe and check a tap with ${name}`, figure, "at least 3× as fast", other / own >= 3);
  }
}

/** Every screen has a text of its own. `external` counts WebAssembly's memory. */
function memory() {
  const [guard, count] = [new Guard(assistant), Number(options.count)];
  const xml = readFileSync(here("../../../examples/screens/login.xml"), "utf8");
  const tap = { event: "tap", x: 540, y: 2230 };
  const usedAfter = (from, to) => {
    for (let screen = from; screen < to; screen++) {
      guard.observe(xml.replace("Welcome back", `Welcome ${screen.toString(36)}`), { now: screen * 1000 });
      assert.equal(guard.check(tap, { now: screen * 1000 }).target.label, "Help");
      guard.record(tap, { now: screen * 1000 });
    }
    globalThis.gc();
    globalThis.gc();
    const { heapUsed, external } = process.memoryUsage();
    return heapUsed + external;
  };
  const before = usedAfter(0, count / 5);
  const growth = (usedAfter(count / 5, count) - before) / 1e6;
  report(`memory's growth from screen ${count / 5} to ${count}`, `${growth.toFixed(2)} MB`, "under 1 MB", growth < 1);
}

const measures = { size, start, speed, memory };
for (const name of chosen.length > 0 ? chosen : Object.keys(measures)) measures[name]();
