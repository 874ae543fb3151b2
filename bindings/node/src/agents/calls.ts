// What a library's calls do, as the gate in Rust reads them. A call that cannot be read throws `TypeError`.

import { toJson } from "../engine.js";
import type { Gate } from "../gate.js";
import type { Action, Point } from "../types.js";

export class Calls {
  readonly #gate: Gate;

  constructor(gate: Gate) {
    this.#gate = gate;
  }

  /** A command for the device's shell. */
  shell(command: string): Action[] {
    return this.#read({ shell: command.toWellFormed() });
  }

  /** An Android key, by its code or its name. */
  key(key: string | number, isModified = false): Action[] {
    return this.#read({ key: [String(key), isModified] });
  }

  drag(start: Point, end: Point): Action[] {
    return this.#read({ drag: [start, end] });
  }

  /** WebDriver's keys, sent to the element at a point or else to the focus. */
  typing(keys: string, point?: Point): Action[] {
    return this.#read({ typing: [keys.toWellFormed(), point ?? null] });
  }

  /** The sources of one WebDriver `actions` command, with each element given as its middle. */
  sequence(sources: unknown[]): Action[] {
    return this.#read({ sequence: JSON.stringify(sources) });
  }

  /** A command or a script of Appium's XCUITest driver, on the guard's screen. */
  xcuitest(name: string, options: object): Action[] {
    return this.#read({ xcuitest: [name.toWellFormed(), toJson(options)] });
  }

  xcuitestOnlyLooks(name: string, options: object): boolean {
    return this.#ask({ xcuitest_only_looks: [name, toJson(options)] }) === true;
  }

  /** The options that hold an element, and are to be given as its rectangle. */
  xcuitestElementKeys(): string[] {
    return this.#ask("xcuitest_element_keys") as string[];
  }

  /** The actions while iOS shows an alert, which the screen may lack. */
  beneathAlert(actions: Action[]): Action[] {
    return this.#read({ beneath_alert: actions.map(toJson) });
  }

  #read(request: unknown): Action[] {
    return this.#ask(request) as Action[];
  }

  #ask(request: unknown): unknown {
    return this.#gate.guard.engine.call({ read: request });
  }
}

export function unknown(what: string): Action[] {
  return [{ event: "unknown", argument: what }];
}

/** What `read` finds, or else an unknown action. Any other error, such as a server's, is the caller's. */
export async function orUnknown(
  what: string,
  read: () => Action[] | undefined | Promise<Action[] | undefined>,
): Promise<Action[]> {
  try {
    return (await read()) ?? unknown(what);
  } catch (error) {
    if (error instanceof TypeError) return unknown(what);
    throw error;
  }
}

/** Policies know a library's own operations by the commands that do the same. */
export function asCommand(program: string, ...words: unknown[]): Action[] {
  const quoted = words
    .map(text)
    .map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`));
  return [{ event: "shell", argument: [program, ...quoted].join(" ") }];
}

export function at(event: "tap" | "long_press" | "swipe", [x, y]: Point): Action {
  return { event, x, y };
}

export function point(x: unknown, y: unknown): Point {
  return [Math.trunc(number(x)), Math.trunc(number(y))];
}

export function number(value: unknown): number {
  if (typeof value === "number" && Number.isFinite(value)) return value;
  throw new TypeError("expected a number");
}

export function text(value: unknown): string {
  if (typeof value === "string") return value;
  throw new TypeError("expected a string");
}

export function list(value: unknown): unknown[] {
  return [value].flat();
}

/** The fields of an object, and none for anything else. */
export function fields(value: unknown): Record<string, unknown> {
  return typeof value === "object" && value !== null ? (value as Record<string, unknown>) : {};
}

export function words(names: string): ReadonlySet<string> {
  return new Set(names.trim().split(/\s+/));
}
