import { bytesOf, keyOf, refuseUnknown } from "./arguments.js";
import { startRuntime } from "./engine.js";
import type { Effect, Value } from "./types.js";

export interface BundleOptions {
  /** Ed25519 public keys of 32 bytes. The bundle must be signed by one of them, and must not have expired. */
  keys?: readonly Uint8Array[];
  /** With `keys`: the lowest serial to accept. */
  minSerial?: number;
  now?: number;
}

export interface RuleInfo {
  name: string;
  doc: string;
  effect: Effect;
  locked: boolean;
  events: string[];
  tags: string[];
}

export interface ValueInfo {
  name: string;
  doc: string;
  isInput: boolean;
  locked: boolean;
  type: string;
  default: Value;
}

/** A compiled policy, which any number of guards can share. */
export class Bundle {
  declare readonly name: string;
  declare readonly serial: number;
  /** Unix milliseconds. */
  declare readonly expires: number | null;
  /** The effect when a guard cannot judge. */
  declare readonly fallback: Effect;
  declare readonly locales: readonly string[];
  declare readonly rules: readonly RuleInfo[];
  /** Its settings and inputs. */
  declare readonly values: readonly ValueInfo[];
  readonly #bytes: Uint8Array;

  /** Throws `BundleError`. */
  constructor(data: Uint8Array | ArrayBuffer, options: BundleOptions = {}) {
    this.#bytes = bytesOf(data, "a bundle");
    Object.assign(this, startRuntime().call({ inspect: trust(options) }, this.#bytes));
  }

  /** Its file. */
  bytes(): Uint8Array {
    return this.#bytes.slice();
  }
}

function trust(options: BundleOptions): object | null {
  refuseUnknown(options, ["keys", "minSerial", "now"]);
  const { keys, minSerial = 0, now = Date.now() } = options;
  // A key that failed to load must not turn the check off.
  if (!("keys" in options)) {
    if (minSerial === 0) return null;
    throw new TypeError("`minSerial` needs `keys`: anyone can change the serial of an unsigned bundle");
  }
  if (!Array.isArray(keys)) throw new TypeError("`keys` must be a list of keys; leave it out to check no signature");
  return { keys: keys.map((key: Uint8Array) => keyOf(key, "a key")), min_serial: minSerial, now: Math.floor(now) };
}
