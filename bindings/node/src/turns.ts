// Calls through a gate take turns, and a call that is made within another cannot wait for that one to end.

import { AsyncLocalStorage } from "node:async_hooks";

/** One call, from its first capture until it has been sent. */
export interface Turn {
  readonly owner: Turns;
  readonly outer: Turn | undefined;
  /** Whether what is called within it is a capture or an action that was allowed, and so passes unchecked. */
  readonly isOpen: boolean;
  isOver: boolean;
  /** The last of the calls that were made within it. */
  last: Promise<unknown>;
}

// One for all gates, since Node keeps each storage alive and visits it for every promise.
const current = new AsyncLocalStorage<Turn>();

export class Turns {
  readonly #outermost: Pick<Turn, "last"> = { last: Promise.resolve() };

  /** Whether the present code runs within `opened`. */
  get isOpen(): boolean {
    return this.#around()?.isOpen ?? false;
  }

  /** Runs `work` once the calls before it have ended. */
  take<Result>(work: () => Promise<Result>): Promise<Result> {
    const queue = this.#around() ?? this.#outermost;
    const result = queue.last.then(() => this.#within(false, work));
    queue.last = result.then(
      () => undefined,
      () => undefined,
    );
    return result;
  }

  /** Lets what `work` calls pass unchecked, until it ends. */
  opened<Result>(work: () => Result | PromiseLike<Result>): Promise<Result> {
    return this.#within(true, work);
  }

  async #within<Result>(isOpen: boolean, work: () => Result | PromiseLike<Result>): Promise<Result> {
    const turn: Turn = {
      owner: this,
      outer: running(current.getStore()),
      isOpen,
      isOver: false,
      last: Promise.resolve(),
    };
    try {
      return await current.run(turn, work);
    } finally {
      turn.isOver = true;
    }
  }

  #around(): Turn | undefined {
    let turn = running(current.getStore());
    while (turn !== undefined && turn.owner !== this) turn = running(turn.outer);
    return turn;
  }
}

function running(turn: Turn | undefined): Turn | undefined {
  while (turn?.isOver) turn = turn.outer;
  return turn;
}
