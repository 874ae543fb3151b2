import { PolicyError } from "./errors.js";
import type { Action, Verdict } from "./types.js";

export type Cause = "declined" | "unasked" | "kept_changing" | "too_soon" | "forbidden" | "unchecked" | "stopped";

/**
 * An action that was not sent. The message says why and what to do, in words meant for the model.
 *
 * The rest is behind getters, so that logging or serialising the error shows neither the ticket nor typed text.
 */
export class Refused extends PolicyError {
  override name = "Refused";
  declare readonly cause: Cause;
  readonly #action: Action;
  readonly #verdict: Verdict;

  /** @internal */
  constructor(action: Action, verdict: Verdict, cause: Cause) {
    super(verdict.advice, { cause });
    this.#action = action;
    this.#verdict = verdict;
  }

  /** The reading of the call that was held. */
  get action(): Action {
    return this.#action;
  }

  get verdict(): Verdict {
    return this.#verdict;
  }

  /** The question for a person, if a yes could let the action through. */
  get ask(): string | undefined {
    return this.#verdict.ask;
  }

  /** That yes: give it to `allow` with the same action. Keep it out of logs and away from the model. */
  get ticket(): string | undefined {
    return this.#verdict.ticket;
  }
}
