import { load, type Policy } from "./compiler.js";
import { encoded } from "./dump.js";
import { Engine } from "./engine.js";
import { fullModule } from "./modules.js";
import { type GuardOptions, Guard as RuntimeGuard } from "./runtime-guard.js";
import type { Dump } from "./types.js";

/** Judges screens and actions by a policy, and holds the history of one run. It needs no freeing. */
export class Guard extends RuntimeGuard {
  /** @internal */
  static override startEngine(): Engine {
    return new Engine(fullModule());
  }

  /** A `.bundle` path is not checked for a signature. For that, give a `Bundle` that was loaded with `keys`. */
  constructor(policy: Policy, options?: GuardOptions) {
    super(load(policy), options);
  }

  override replace(policy: Policy): void {
    super.replace(load(policy));
  }

  /** The dump in its own format, with its secrets masked, for sending to a model. Bytes come back in UTF-8. */
  redact(dump: string): string;
  redact(dump: Uint8Array): Uint8Array;
  redact(dump: Dump): Dump;
  redact(dump: Dump): Dump {
    const { content } = encoded(dump);
    const text = this.engine.call({ guard: "redact" }, content) as string;
    if (typeof content !== "string") return Buffer.from(text);
    return typeof dump === "string" ? text : (JSON.parse(text) as object);
  }
}
