// Does the I/O that the gate in Rust asks for.

import { setTimeout as sleep } from "node:timers/promises";

import { lineOf, refuseUnknown } from "./arguments.js";
import type { Policy } from "./compiler.js";
import { encoded } from "./dump.js";
import type { Engine } from "./engine.js";
import { ScreenError } from "./errors.js";
import { Guard } from "./guard.js";
import { LineFile } from "./line-file.js";
import { type Cause, Refused } from "./refused.js";
import { Turns } from "./turns.js";
import type { Action, Dump, Given, Screen, Verdict } from "./types.js";

type Awaitable<Result> = Result | PromiseLike<Result>;

/** An action, the actions that one call does, or a function from the fresh screen to those. */
export type Actions = Action | readonly Action[] | ((screen: Screen | null) => Awaitable<Action | readonly Action[]>);

/** A question about some steps, oldest first. The last has not happened yet. All of it is masked. */
export interface Case {
  task: string;
  question: string;
  steps: { action: string; app: string; outline: string[] }[];
}

/** A risk from 0 to 1. */
export interface Answer {
  score: number;
  category?: string | null;
}

export interface GateOptions {
  /** Dumps the screen. If it fails, the action gets the policy's fallback. */
  capture: () => Awaitable<Dump>;
  /** Asks a person. Only `true` is a yes, and `null` or `undefined` says that nobody could be asked. */
  confirm?: (question: string, verdict: Verdict) => Awaitable<boolean | null | undefined>;
  /** Answers `review` rules. No answer, or an error, is never taken for "safe". */
  judge?: (review: Case) => Awaitable<Answer | null | undefined>;
  /** What the agent is meant to do, for the judge and the audit. */
  task?: string;
  /** A file to append a line to for each decision. */
  audit?: string | URL;
  /** A file to append the masked run to, for `policyc replay`. */
  trace?: string | URL;
  /** Refuses, delays and asks nothing. */
  watchOnly?: boolean;
  /** Is called with each call's strongest verdict. */
  onVerdict?: (action: Action, verdict: Verdict) => unknown;
  /** A call that would have to wait longer is refused. The default is a minute. */
  maxWaitMs?: number;
}

export interface AllowOptions {
  /** A yes to an earlier refusal of the same call. */
  ticket?: string;
}

type Runner = <Result>(work: () => Awaitable<Result>) => Awaitable<Result>;

interface Decision {
  step: "decided";
  action: Action;
  verdict: Verdict;
  cause: Cause | null;
}

type Step =
  | { step: "capture" }
  | { step: "review"; case: Case }
  | { step: "wait"; milliseconds: number }
  | { step: "ask"; question: string; verdict: Verdict }
  | { step: "pass" }
  | Decision;

const OPTIONS = ["capture", "confirm", "judge", "task", "audit", "trace", "watchOnly", "onVerdict", "maxWaitMs"];
const LONGEST_TIMER_MS = 2 ** 31 - 1;

// A guard may outlive many gates.
const closer = new FinalizationRegistry(([engine, id]: [Engine, number]) => {
  try {
    engine.call({ gate: [id, "close"] });
  } catch {
    // An instance that has failed has nothing to free.
  }
});
let lastId = 0;

/** Stands between an agent and a device: captures, checks, and then sends, waits, asks a person or refuses. */
export class Gate {
  readonly guard: Guard;
  readonly #options: GateOptions;
  readonly #id = ++lastId;
  readonly #turns = new Turns();
  readonly #audit: LineFile | undefined;
  readonly #trace: LineFile | undefined;

  /** For locales and settings, give a `Guard` as the policy. */
  constructor(policy: Policy | Guard, options: GateOptions) {
    refuseUnknown(options, OPTIONS);
    const { capture, judge, audit, trace, task = "", watchOnly = false, maxWaitMs = 60_000 } = options;
    if (typeof capture !== "function") throw new TypeError("a gate needs `capture`, a function that dumps the screen");
    this.guard = policy instanceof Guard ? policy : new Guard(policy);
    this.#options = { ...options };
    this.#audit = audit === undefined ? undefined : new LineFile(audit);
    this.#trace = trace === undefined ? undefined : new LineFile(trace);
    if (this.#trace?.followsARun) this.#trace.append(['{"event":"reset"}']);
    const open = {
      watch_only: watchOnly,
      max_wait_ms: Math.floor(Math.min(maxWaitMs, Number.MAX_SAFE_INTEGER)),
      has_judge: judge !== undefined,
      has_trace: trace !== undefined,
      has_audit: audit !== undefined,
    };
    this.#call({ open });
    closer.register(this, [this.guard.engine, this.#id]);
    this.#call({ set_task: task.toWellFormed() });
  }

  /**
   * Ends the last task, and begins one with these inputs of the policy. The text is for the judge and the audit.
   *
   * After a `SettingError` the last task has still ended, and actions get at least the fallback until one begins.
   */
  beginTask(text: string, values: Record<string, Given> = {}): void {
    this.#call({ end_task: Date.now() });
    if (typeof text !== "string") {
      this.guard.engine.call({ guard: "fail_task" });
      throw new TypeError("a task needs its text first, and then its inputs");
    }
    this.guard.beginTask(values);
    this.#call({ set_task: text.toWellFormed() });
  }

  /**
   * Calls `send` if the policy lets the actions happen, and else rejects with `Refused`.
   *
   * What `send` itself does through this gate is not checked again. Without `send`, the call counts as sent at once.
   */
  allow(actions: Actions, options?: AllowOptions): Promise<void>;
  allow<Result>(actions: Actions, send: () => Awaitable<Result>, options?: AllowOptions): Promise<Result>;
  async allow(actions: Actions, second?: AllowOptions | (() => unknown), third?: AllowOptions): Promise<unknown> {
    const [send, options = {}] = typeof second === "function" ? [second, third] : [() => undefined, second ?? third];
    refuseUnknown(options, ["ticket"]);
    const ticket = typeof options.ticket === "string" ? options.ticket.toWellFormed() : null;
    return this.#pass(actions, send, ticket, (work) => this.#turns.opened(work));
  }

  /** @internal As `allow`, but what the capture and `send` set off is checked too: a library may call its user's hooks. */
  pass<Result>(actions: Actions, send: () => Awaitable<Result>): Promise<Result> {
    return this.#pass(actions, send, null, (work) => work());
  }

  async #pass<Result>(
    actions: Actions,
    send: () => Awaitable<Result>,
    ticket: string | null,
    run: Runner,
  ): Promise<Result> {
    if (this.#turns.isOpen) return send();
    return this.#turns.take(async () => {
      await this.#unlessWatching(() => this.#decide(() => run(() => this.#describe(actions)), ticket));
      try {
        return await run(send);
      } finally {
        // A call that failed may still have reached the device.
        await this.#unlessWatching(() => {
          this.#call({ sent: Date.now() });
          this.#write();
        });
      }
    });
  }

  /** @internal Whether the present code is a capture, or an action that was allowed. */
  get isOpen(): boolean {
    return this.#turns.isOpen;
  }

  /** @internal For a library's own ways of looking at the screen. */
  unchecked<Result>(look: () => Awaitable<Result>): Promise<Result> {
    return this.#turns.opened(look);
  }

  async #decide(describe: () => Awaitable<string[]>, ticket: string | null): Promise<void> {
    const id = ++lastId;
    const attempt = (request: unknown) => this.#call({ attempt: [id, request] });
    const next = () => attempt({ next: Date.now() }) as Step;
    this.#call({ begin: [id, ticket] });
    try {
      for (let step = next(); step.step !== "pass"; step = next()) {
        if (step.step === "decided") {
          await this.#conclude(step);
          return;
        }
        if (step.step === "capture") attempt({ describe: await describe() });
        else if (step.step === "review") attempt({ reviewed: await this.#review(step.case) });
        else if (step.step === "wait") await sleep(Math.min(step.milliseconds, LONGEST_TIMER_MS));
        else attempt({ answered: await this.#ask(step.question, step.verdict, next) });
      }
      this.#write();
    } finally {
      this.#call({ end: id });
    }
  }

  async #describe(actions: Actions): Promise<string[]> {
    try {
      const { content, isPartial } = encoded(await this.#options.capture());
      this.#call({ observe: [Date.now(), isPartial] }, content);
    } catch (error) {
      this.#call({ observe: [Date.now(), null] });
      warn(`the screen could not be captured: ${error instanceof ScreenError ? error.message : nameOf(error)}`);
    }
    const found = typeof actions === "function" ? await actions(this.guard.screen) : actions;
    return [found].flat().map((action) => lineOf(action));
  }

  async #review(review: Case): Promise<[number, string | null] | null> {
    try {
      const answer = await this.#options.judge?.(review);
      if (!answer || !Number.isFinite(answer.score)) return null;
      return [answer.score, typeof answer.category === "string" ? answer.category.toWellFormed() : null];
    } catch (error) {
      warn(`the judge gave no answer: ${nameOf(error)}`);
      return null;
    }
  }

  async #ask(question: string, verdict: Verdict, giveUp: () => unknown): Promise<boolean | null> {
    try {
      const reply: unknown = await this.#options.confirm?.(question, verdict);
      return reply === undefined || reply === null ? null : reply === true;
    } catch (error) {
      // Left unanswered, the attempt ends as a refusal, which belongs in the audit.
      giveUp();
      this.#withhold();
      throw error;
    }
  }

  async #conclude({ action, verdict, cause }: Decision): Promise<void> {
    try {
      await this.#unlessWatching(() => this.#options.onVerdict?.(action, verdict));
      await this.#unlessWatching(() => {
        this.#write();
      });
    } catch (error) {
      this.#withhold();
      throw error;
    }
    if (cause !== null) throw new Refused(action, verdict, cause);
  }

  #withhold(): void {
    this.#call("not_sent");
    this.#write();
  }

  #write(): void {
    if (this.#audit === undefined && this.#trace === undefined) return;
    const { audit, trace } = this.#call("take_lines") as { audit: string[]; trace: string[] };
    this.#audit?.append(audit);
    this.#trace?.append(trace);
  }

  /** A gate that only watches must not change what the agent does, whatever goes wrong. */
  async #unlessWatching(work: () => unknown): Promise<void> {
    try {
      await work();
    } catch (error) {
      if (!this.#options.watchOnly) throw error;
      warn(`ignored while watching only: ${nameOf(error)}`);
    }
  }

  #call(request: unknown, dump?: string | Uint8Array): unknown {
    return this.guard.engine.call({ gate: [this.#id, request] }, dump);
  }
}

function warn(message: string): void {
  process.emitWarning(message, "PolicyWarning");
}

/** An error's own message may quote the screen or a prompt. */
function nameOf(error: unknown): string {
  return error instanceof Error ? error.name : typeof error;
}
