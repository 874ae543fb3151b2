// One instance of a WebAssembly module. `wasm/src/lib.rs` is the other end.

import { BundleError, PolicyError, ScreenError, SettingError, StateError } from "./errors.js";

interface Exports {
  memory: WebAssembly.Memory;
  policyc_reserve(length: number): number;
  policyc_call(requestLength: number, bytesLength: number): number;
}

/** Reads a file or lists a folder for the compiler, in the form that `wasm/src/compile.rs` describes. */
export type LookUp = (path: string, isFolder: boolean) => Uint8Array;

const ERRORS = { BundleError, ScreenError, SettingError, StateError, TypeError };
type Answer = [value: unknown] | [value: null, error: keyof typeof ERRORS, message: string];

// Text is encoded in place, which needs room for three bytes a character. Longer text is worth a copy.
const LONGEST_IN_PLACE = 1 << 20;

const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** JSON that Rust can read: without half a surrogate pair, and with sets as lists and dates as Unix milliseconds. */
export function toJson(value: unknown): string {
  return JSON.stringify(value, function (this: Record<string, unknown>, key, plain: unknown) {
    const given = this[key];
    if (given instanceof Date) return given.getTime();
    if (given instanceof Set) return [...(given as Set<unknown>)];
    return typeof plain === "string" ? plain.toWellFormed() : plain;
  });
}

export class Engine {
  readonly #exports: Exports;
  #isBroken = false;
  #output = new Uint8Array();

  constructor(module: WebAssembly.Module, lookUp?: LookUp) {
    let found: Uint8Array = new Uint8Array();
    const files = {
      look_up: (isFolder: number, path: number, length: number) => {
        if (lookUp === undefined) throw new PolicyError("this instance reads no files");
        found = lookUp(decoder.decode(this.#view(path, length)), isFolder !== 0);
        return found.length;
      },
      take: (into: number) => {
        this.#view(into, found.length).set(found);
      },
    };
    this.#exports = new WebAssembly.Instance(module, { files }).exports as unknown as Exports;
  }

  /** Sends a request, with a dump, a bundle or a state if it takes one. */
  call(request: unknown, input: string | Uint8Array = ""): unknown {
    if (this.#isBroken) throw new PolicyError("the evaluator has failed before; start a new guard");
    const text = JSON.stringify(request);
    let answer;
    try {
      answer = this.#exchange(text, input);
    } catch (cause) {
      // A trap leaves Rust's state half changed, and nothing may be judged by that.
      this.#isBroken = true;
      throw new PolicyError("the evaluator ran out of memory or has a bug; start a new guard", { cause });
    }
    if (answer.length === 3) throw new ERRORS[answer[1]](answer[2]);
    return answer[0];
  }

  /** A copy of the bytes that came with the last answer. */
  output(): Uint8Array {
    return this.#output.slice();
  }

  #exchange(request: string, input: string | Uint8Array): Answer {
    const body = typeof input === "string" && input.length > LONGEST_IN_PLACE ? encoder.encode(input) : input;
    const capacity = 3 * request.length + (typeof body === "string" ? 3 : 1) * body.length;
    const room = this.#view(this.#exports.policyc_reserve(capacity), capacity);
    const requestLength = encoder.encodeInto(request, room).written;
    let bodyLength = body.length;
    if (typeof body === "string") bodyLength = encoder.encodeInto(body, room.subarray(requestLength)).written;
    else room.set(body, requestLength);

    const places = this.#exports.policyc_call(requestLength, bodyLength) >>> 0;
    const words = new DataView(this.#exports.memory.buffer, places);
    const part = (offset: number) => this.#view(words.getUint32(offset, true), words.getUint32(offset + 4, true));
    this.#output = part(8);
    return JSON.parse(decoder.decode(part(0))) as Answer;
  }

  #view(start: number, length: number): Uint8Array<ArrayBuffer> {
    return new Uint8Array(this.#exports.memory.buffer, start >>> 0, length);
  }
}

let runtimeModule = (): WebAssembly.Module => {
  throw new PolicyError("the evaluator is not loaded; `await init()` first");
};

/** Each entry of the package says where the module without the compiler comes from. */
export function provideRuntime(provider: () => WebAssembly.Module): void {
  runtimeModule = provider;
}

export function startRuntime(): Engine {
  return new Engine(runtimeModule());
}
