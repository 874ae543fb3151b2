import { bytesOf, complete, keyOf, lineOf, refuseUnknown } from "./arguments.js";
import { Bundle } from "./bundle.js";
import { encoded } from "./dump.js";
import { type Engine, startRuntime, toJson } from "./engine.js";
import { SettingError } from "./errors.js";
import type { Action, Dump, Given, Scan, Screen, Status, Value, Verdict } from "./types.js";

export interface GuardOptions {
  /** The device's languages, as BCP 47 or Android tags. */
  locales?: readonly string[];
  /** Settings and inputs. */
  values?: Record<string, Given>;
  /** The default is this machine's. */
  utcOffsetMinutes?: number;
  /** 32 bytes that key the tickets. They are random unless a test gives them. */
  salt?: Uint8Array;
}

export interface Moment {
  /** Unix milliseconds. The default is the system clock's time. */
  now?: number;
}

export interface CheckOptions extends Moment {
  /** A judge's answers, by rule. */
  scores?: Record<string, number>;
  /** A person's yes: the ticket of an earlier `confirm` on the same action. */
  ticket?: string;
}

export interface RecordOptions extends Moment {
  scores?: Record<string, number>;
  /** False for an action that was skipped. */
  performed?: boolean;
}

/** Whether the action may be performed: the effect is `allow` or `warn`. */
export function goesAhead(verdict: Verdict): boolean {
  return verdict.effect === "allow" || verdict.effect === "warn";
}

/** Judges screens and actions by a bundle, and holds the history of one run. It needs no freeing. */
export class Guard {
  /** @internal */
  readonly engine: Engine;
  /** Bytes stay bytes until `bundle` is read, so that a guard starts by loading them once. */
  #bundle: Bundle | Uint8Array;

  /** @internal */
  static startEngine(): Engine {
    return startRuntime();
  }

  constructor(bundle: Bundle | Uint8Array | ArrayBuffer, options: GuardOptions = {}) {
    refuseUnknown(options, ["locales", "values", "utcOffsetMinutes", "salt"]);
    const { locales = [], values = {}, utcOffsetMinutes = -new Date().getTimezoneOffset() } = options;
    const salt = keyOf(options.salt ?? crypto.getRandomValues(new Uint8Array(32)), "a salt");
    this.#bundle = kept(bundle);
    this.engine = new.target.startEngine();
    this.engine.call({ start: { salt } }, contentOf(this.#bundle));
    this.#apply({ event: "set", locales, values: complete(values) });
    this.setUtcOffset(utcOffsetMinutes);
  }

  /** The policy in force. */
  get bundle(): Bundle {
    if (!(this.#bundle instanceof Bundle)) this.#bundle = new Bundle(this.#bundle);
    return this.#bundle;
  }

  /** A copy of the last capture. Verdicts refer to its nodes by number. */
  get screen(): Screen | null {
    return this.#call("screen") as Screen | null;
  }

  /** Takes a capture, and gives the screen's own verdict. One that throws counts as `away`. */
  observe(dump: Dump, moment: Moment = {}): Verdict {
    let now = Date.now();
    try {
      now = timeOf(moment);
      const { content, isPartial } = encoded(dump);
      return this.#call({ observe: [now, isPartial] }, content) as Verdict;
    } catch (error) {
      this.away({ now });
      throw error;
    }
  }

  /** Asks about an action, and changes nothing. */
  check(action: Action, options: CheckOptions = {}): Verdict {
    const now = timeOf(options, "scores", "ticket");
    return this.#call({ check: [now, lineOf(action, { judge: options.scores, ticket: options.ticket })] }) as Verdict;
  }

  /** Says that an action was performed or skipped, which feeds counters, the status and the log. */
  record(action: Action, options: RecordOptions = {}): void {
    const now = timeOf(options, "scores", "performed");
    this.#call({ record: [now, lineOf(action, { judge: options.scores, performed: options.performed })] });
  }

  /** The verdict on every control of the screen, and what the policy exports. */
  scan(moment: Moment = {}): Scan {
    return this.#call({ scan: timeOf(moment) }) as Scan;
  }

  /** The policy's exported values, as they are for this action or else for the screen. */
  values(action?: Action, moment: Moment = {}): Record<string, Value> {
    return this.#call({ values: [timeOf(moment), action ? lineOf(action) : null] }) as Record<string, Value>;
  }

  /** The run so far. */
  status(): Status {
    return this.#call("status") as Status;
  }

  /** Changes a setting or an input. Throws `SettingError`. */
  set(name: string, value: Given): void {
    this.#apply({ event: "set", values: complete({ [name]: value }) });
  }

  /**
   * Ends the last task, and begins one with these inputs.
   *
   * After a `SettingError` the last task has still ended, and actions get at least the fallback until one begins.
   */
  beginTask(values: Record<string, Given> = {}): void {
    try {
      this.#apply({ event: "task", values: complete(values) });
    } catch (error) {
      this.#call("fail_task");
      throw error;
    }
  }

  setLocales(locales: readonly string[]): void {
    this.#apply({ event: "set", locales });
  }

  /** Gives the time zone of `clock`, `weekday` and `per day`. */
  setUtcOffset(minutes: number): void {
    if (!Number.isInteger(minutes)) throw new SettingError("the UTC offset must be a whole number of minutes");
    this.#apply({ event: "set", utc_offset_minutes: minutes });
  }

  /** Says that the host has stopped watching. */
  away(moment: Moment = {}): void {
    this.#call({ away: timeOf(moment) });
  }

  /** Starts a new run with the same values and locales. */
  reset(): void {
    this.#call("reset");
  }

  /** Changes the policy, and keeps the counters and timers whose name, kind and scope are unchanged. */
  replace(bundle: Bundle | Uint8Array | ArrayBuffer): void {
    const next = kept(bundle);
    this.#call("replace", contentOf(next));
    this.#bundle = next;
  }

  /** The history, for `restore`. It holds no typed text, but the salt: keep it from the agent. */
  save(): Uint8Array {
    this.#call("save");
    return this.engine.output();
  }

  /** Takes up a saved history. Throws `StateError`. */
  restore(state: Uint8Array | ArrayBuffer): void {
    this.#call("restore", bytesOf(state, "a state"));
  }

  #apply(line: object): void {
    this.#call({ apply: toJson(line) });
  }

  #call(request: unknown, input?: string | Uint8Array): unknown {
    return this.engine.call({ guard: request }, input);
  }
}

function kept(bundle: Bundle | Uint8Array | ArrayBuffer): Bundle | Uint8Array {
  return bundle instanceof Bundle ? bundle : bytesOf(bundle, "a bundle");
}

function contentOf(bundle: Bundle | Uint8Array): Uint8Array {
  return bundle instanceof Bundle ? bundle.bytes() : bundle;
}

function timeOf(options: Moment, ...others: string[]): number {
  refuseUnknown(options, ["now", ...others]);
  const now = Math.floor(options.now ?? Date.now());
  if (!Number.isSafeInteger(now)) throw new TypeError("`now` is not a time; give Unix milliseconds");
  return now;
}
