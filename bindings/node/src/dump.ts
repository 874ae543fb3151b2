import { toJson } from "./engine.js";
import { ScreenError } from "./errors.js";
import type { Dump } from "./types.js";

class PartialDump {
  constructor(readonly dump: Dump) {}
}

/** Marks a capture that is known to have lost nodes. Actions on it get at least the policy's fallback. */
export function partial(dump: Dump): Dump {
  return new PartialDump(dump);
}

/** @internal */
export function encoded(dump: unknown): { content: string | Uint8Array; isPartial: boolean } {
  if (dump instanceof PartialDump) return { ...encoded(dump.dump), isPartial: true };
  return { content: contentOf(dump), isPartial: false };
}

function contentOf(dump: unknown): string | Uint8Array {
  if (typeof dump === "string") return dump;
  if (ArrayBuffer.isView(dump)) return new Uint8Array(dump.buffer, dump.byteOffset, dump.byteLength);
  if (dump instanceof ArrayBuffer) return new Uint8Array(dump);
  if (dump instanceof Promise) throw new ScreenError("this is a promise, not a dump; await it first");
  if (typeof dump !== "object" || dump === null) throw new ScreenError("this is no dump; give text, bytes or JSON");
  try {
    return toJson(dump);
  } catch {
    throw new ScreenError("this object cannot be written as JSON; give the dump's text");
  }
}
