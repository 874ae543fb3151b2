import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { compile } from "policyc";

export const root = fileURLToPath(new URL("../../..", import.meta.url));
export const read = (...path) => readFileSync(join(root, ...path));

export const checkout = read("examples/screens/checkout.xml").toString();
export const login = read("examples/screens/login.xml").toString();
export const PAY = { event: "tap", x: 540, y: 2235 };
export const BROWSE = { event: "tap", x: 540, y: 2050 };

const scratch = mkdtempSync(join(tmpdir(), "policyc-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));
export const newFolder = () => mkdtempSync(join(scratch, "case-"));

export const policy = (source) => compile("test.policy", { sources: { "test.policy": source } });

export const jsonLines = (text) =>
  String(text)
    .split("\n")
    .filter((line) => line.trim())
    .map((line) => JSON.parse(line));

/** The error that a promise rejects with. */
export const rejection = (promise) =>
  promise.then(
    () => Promise.reject(new Error("the call went through")),
    (error) => error,
  );
