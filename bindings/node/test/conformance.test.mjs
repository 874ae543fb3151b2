// The traces that every host must answer alike.

import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { Gate, Guard, partial, Refused, ScreenError, SettingError } from "policyc";
import * as runtime from "policyc/runtime";

import { jsonLines, read, root } from "./support.mjs";

const REPEATABLE = { utcOffsetMinutes: 0, salt: new Uint8Array(32) };

function tracesIn(folder) {
  const files = readdirSync(join(root, folder)).filter((file) => file.endsWith(".jsonl"));
  assert.ok(files.length > 0);
  return files.map((file) => {
    const name = file.replace(".jsonl", "");
    const [lines, expected] = [file, `${name}.expected`].map((each) => jsonLines(read(folder, each)));
    assert.equal(lines.length, expected.length);
    const own = join(root, folder, `${name}.policy`);
    return { name, lines, expected, policy: existsSync(own) ? own : `std.${name}` };
  });
}

function dumpOf(line, folder) {
  const dump = line.screen ?? read(folder, line.file);
  return line.partial === true ? partial(dump) : dump;
}

function applySettings(guard, line) {
  if (line.locales) guard.setLocales(line.locales);
  if ("utc_offset_minutes" in line) guard.setUtcOffset(line.utc_offset_minutes);
  for (const [name, value] of Object.entries(line.values ?? {})) guard.set(name, value);
}

function answer(guard, line, now) {
  switch (line.event) {
    case "set":
      return applySettings(guard, line);
    case "task":
      return guard.beginTask(line.values);
    case "away":
      return guard.away({ now });
    case "reset":
      return guard.reset();
    case "screen":
      return guard.observe(dumpOf(line, "tests/conformance"), { now });
  }
  const verdict = guard.check(line, { now, scores: line.judge, ticket: line.ticket });
  guard.record(line, { now, scores: line.judge, performed: line.performed });
  return verdict;
}

for (const { name, lines, expected, policy } of tracesIn("tests/conformance")) {
  test(`both entries give the command's verdicts on ${name}`, () => {
    const full = new Guard(policy, REPEATABLE);
    for (const guard of [full, new runtime.Guard(full.bundle.bytes(), REPEATABLE)]) {
      let now = 0;
      lines.forEach((line, index) => {
        now = line.at ?? now;
        const verdict = answer(guard, line, now);
        if (verdict === undefined) assert.equal(expected[index].effect, "allow");
        else assert.deepEqual({ line: index + 1, ...verdict }, { line: index + 1, ...expected[index] });
      });
    }
  });
}

function agreed({ effect, rule, fallback, wait_ms, ask, advice, ticket }) {
  const fields = { effect, rule, fallback, wait_ms, ask, advice, ticket: Boolean(ticket) };
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value));
}

for (const { name, lines, expected, policy } of tracesIn("tests/conformance/gate")) {
  test(`the gate gives the answers of serve on ${name}`, async ({ mock }) => {
    let [now, screen, verdict] = [0];
    mock.method(Date, "now", () => now);
    mock.method(process, "emitWarning", () => {});
    const guard = new Guard(policy, { utcOffsetMinutes: 0 });
    const gate = new Gate(guard, { capture: () => screen, maxWaitMs: 0, onVerdict: (_, last) => (verdict = last) });
    const tickets = new Map();
    for (const [index, line] of lines.entries()) {
      [now, verdict] = [line.at ?? now, { effect: "allow" }];
      let given;
      try {
        if (line.event === "screen") {
          screen = undefined;
          screen = dumpOf(line, "tests/conformance/gate");
          // This gate captures when it is asked about the action, and tells the screen's verdict only then.
          if (!expected[index].error) continue;
          new runtime.Guard(guard.bundle).observe(screen);
        } else if (line.event === "away") screen = undefined;
        else if (line.event === "set") applySettings(guard, line);
        else if (line.event === "task") gate.beginTask(line.text ?? "", line.values);
        else await gate.allow(line, { ticket: tickets.get(line.ticket) ?? line.ticket });
        given = agreed(verdict);
      } catch (error) {
        if (error instanceof Refused) {
          tickets.set(`@${index + 1}`, error.ticket);
          given = agreed({ ...error.verdict, ask: error.ask, advice: error.message });
        } else if (error instanceof ScreenError || error instanceof SettingError) given = { error: true };
        else throw error;
      }
      assert.deepEqual({ line: index + 1, ...given }, { line: index + 1, ...expected[index] });
    }
  });
}
