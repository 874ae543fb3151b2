import { closeSync, openSync, readdirSync, readFileSync, readSync, statSync } from "node:fs";
import { fileURLToPath } from "node:url";

import { refuseUnknown } from "./arguments.js";
import { Bundle } from "./bundle.js";
import { Engine } from "./engine.js";
import { BundleError, CompileError } from "./errors.js";
import { fullModule } from "./modules.js";
import type { Diagnostic } from "./types.js";

/** A shipped name such as `std.assistant`, the path of a `.policy` or `.bundle` file, or a bundle. */
export type Policy = string | URL | Bundle | Uint8Array | ArrayBuffer;

export interface CheckPolicyOptions {
  /** Texts by path. With them, no file is read. */
  sources?: Record<string, string>;
}

export interface CompileOptions extends CheckPolicyOptions {
  /** The packs to include. The default is all. */
  locales?: readonly string[];
  serial?: number;
  /** Unix milliseconds. */
  expires?: number | Date;
}

/** The errors and lints of a `.policy` file or a shipped name. */
export function check(policy: string | URL, options: CheckPolicyOptions = {}): Diagnostic[] {
  refuseUnknown(options, ["sources"]);
  return startCompiler().call({ compiler: { check: rootOf(policy, options) } }) as Diagnostic[];
}

/** Compiles a `.policy` file or a shipped name. Throws `CompileError`. */
export function compile(policy: string | URL, options: CompileOptions = {}): Bundle {
  refuseUnknown(options, ["sources", "locales", "serial", "expires"]);
  const { locales, serial = 0 } = options;
  const expires = options.expires?.valueOf();
  if (expires !== undefined && !Number.isSafeInteger(expires)) throw new TypeError("`expires` is not a time");
  const engine = startCompiler();
  const build = { ...rootOf(policy, options), locales, serial, expires };
  const diagnostics = engine.call({ compiler: { build } }) as Diagnostic[];
  const bytes = engine.output();
  if (bytes.length === 0) throw new CompileError(diagnostics);
  for (const { message, help } of diagnostics) process.emitWarning(`${message}; ${help}`, "PolicyWarning");
  return new Bundle(bytes);
}

const shipped = new Map<string, Bundle>();

/** @internal */
export function load(policy: Policy): Bundle | Uint8Array | ArrayBuffer {
  if (typeof policy !== "string" && !(policy instanceof URL)) return policy;
  const name = pathOf(policy);
  if (/\.bundle$/i.test(name)) return readBundle(name);
  if (!name.startsWith("std.") || /\.policy$/i.test(name)) return compile(name);
  const bundle = shipped.get(name) ?? compile(name);
  shipped.set(name, bundle);
  return bundle;
}

function readBundle(path: string): Uint8Array {
  try {
    return readFileSync(path);
  } catch (cause) {
    throw new BundleError(`cannot read \`${path}\`: ${(cause as Error).message}`, { cause });
  }
}

/** The compiler's memory goes with its instance, so no guard keeps it. */
function startCompiler(): Engine {
  return new Engine(fullModule(), lookUp);
}

function pathOf(policy: string | URL): string {
  const path = policy instanceof URL ? fileURLToPath(policy) : policy;
  // In WebAssembly, Rust knows only `/` as a separator.
  return process.platform === "win32" ? path.replaceAll("\\", "/") : path;
}

function rootOf(policy: string | URL, { sources }: CheckPolicyOptions): object {
  return { root: pathOf(policy), texts: sources };
}

const [FOUND, ABSENT, FAILED] = [0, 1, 2];
// Past the compiler's limit for a file, so that it is the one to refuse.
const MOST_BYTES_READ = 16 << 20;

function lookUp(path: string, isFolder: boolean): Uint8Array {
  const answer = (kind: number, content: Uint8Array | string = "") =>
    Buffer.concat([Uint8Array.of(kind), Buffer.from(content)]);
  try {
    if (isFolder)
      return answer(
        FOUND,
        readdirSync(path || ".")
          .map((name) => `${name}/`)
          .join(""),
      );
    const file = statSync(path);
    if (file.isDirectory()) return answer(FAILED, "it is a folder");
    return file.isFile() ? answer(FOUND, readStart(path, file.size)) : answer(FAILED, "it is not a regular file");
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    return code === "ENOENT" || code === "ENOTDIR" ? answer(ABSENT) : answer(FAILED, message);
  }
}

function readStart(path: string, size: number): Uint8Array {
  if (size <= MOST_BYTES_READ) return readFileSync(path);
  const [file, start] = [openSync(path, "r"), Buffer.alloc(MOST_BYTES_READ)];
  try {
    readSync(file, start);
    return start;
  } finally {
    closeSync(file);
  }
}
