// Checks on what plain JavaScript may pass.

import { toJson } from "./engine.js";
import { SettingError } from "./errors.js";
import type { Action, Given } from "./types.js";

/** An action as a line of a trace. It may come from a model, so a ticket or a score within it is dropped. */
export function lineOf(action: Action, extras: object = {}): string {
  const line = { ...action, judge: undefined, ticket: undefined, performed: undefined, ...extras };
  // A trace's reader would pass over it, and judge the action on the wrong screen.
  if (!Number.isInteger(line.display ?? 0)) throw new TypeError("`display` must be a display's id, as a number");
  return toJson(line);
}

/** A trace's reader passes over `null`, so a limit that is `undefined` or `NaN` would stay unset in silence. */
export function complete(values: Record<string, Given>): Record<string, Given> {
  if (Object.prototype.toString.call(values) !== "[object Object]") {
    throw new SettingError("values must be a plain object, as in `{ read_only: true }`");
  }
  for (const [name, value] of Object.entries(values)) {
    if (typeof value === "bigint" || toJson([value]) === "[null]") {
      throw new SettingError(`cannot set \`${name}\`: give a boolean, a whole number, a string or a list of strings`);
    }
  }
  return values;
}

/** A copy, so that what was verified cannot change afterwards. */
export function bytesOf(data: Uint8Array | ArrayBuffer, what: string): Uint8Array {
  if (data instanceof ArrayBuffer) return new Uint8Array(data.slice(0));
  if (ArrayBuffer.isView(data)) return new Uint8Array(data);
  throw new TypeError(`${what} must be bytes; give a \`Uint8Array\``);
}

export function keyOf(key: Uint8Array, what: string): number[] {
  const bytes = bytesOf(key, what);
  if (bytes.length !== 32) throw new TypeError(`${what} must have 32 bytes, and has ${bytes.length}`);
  return [...bytes];
}

/** A misspelt option would otherwise drop a limit, an audit or a signature check in silence. */
export function refuseUnknown(options: unknown, known: readonly string[]): void {
  const choices = known.map((name) => `\`${name}\``).join(", ");
  if (typeof options !== "object" || options === null) throw new TypeError(`options must be an object with ${choices}`);
  const stray = Object.keys(options).find((name) => !known.includes(name));
  if (stray !== undefined) throw new TypeError(`there is no option \`${stray}\`; choose from ${choices}`);
}
