// What the command wrote into the page.

/** @typedef {[left: number, top: number, right: number, bottom: number]} Bounds */
/** @typedef {[node: number, bounds: Bounds]} Area */
/** @typedef {[name: string, text: string]} Pair */
/**
 * @typedef {object} Verdict
 * @property {string} effect
 * @property {number} why The key of its reasons.
 * @property {string} [rule] What decided: a rule, or the fallback.
 * @property {string[]} [fired]
 * @property {string} [reason]
 * @property {string} [fallback]
 * @property {Pair[]} [words] The deciding words, each with its set.
 * @property {string[]} [evidence]
 * @property {Area[]} [marked] The nodes that it rests on.
 * @property {Pair[]} [about]
 * @property {{effect: string, rule: string}} [was] Under the policy of `--against`.
 */
/**
 * @typedef {object} Control
 * @property {number} node
 * @property {Bounds} bounds
 * @property {number} decision The same for the same control on other screens.
 * @property {Verdict} verdict
 * @property {string} [label]
 * @property {string} [id]
 * @property {number} [display] If it is not on the main one.
 * @property {string} [touch] The flags with which `eval` gives this verdict.
 * @property {string[]} [context] The texts that say what it means.
 * @property {Pair[]} [stakes]
 */
/**
 * @typedef {object} ScreenRecord
 * @property {string} file
 * @property {[width: number, height: number]} size
 * @property {string} command
 * @property {Verdict} verdict
 * @property {string} [app]
 * @property {boolean} [partial]
 * @property {string} [reports]
 * @property {Area[]} [popups]
 * @property {[node: number, bounds: Bounds, text: string][]} [texts]
 * @property {Control[]} [controls]
 */
/** A screen's own verdict comes first among its items. `words` is what a search looks through.
 * @typedef {ScreenRecord & {items: Item[], words: string, screenshot?: Element}} Screen */
/** @typedef {{screen: Screen, control?: Control, verdict: Verdict, words: string, fits: boolean}} Item */
/** @typedef {{rule: string, outcome: "fired" | "excused" | "silent", doc: string, facts: string[], terms: Pair[]}} Reason */
/** @typedef {{test: string, change?: string, reaches?: number[], obstacle?: string}} Mend */
/**
 * @typedef {object} Run
 * @property {string} policy
 * @property {?string} against
 * @property {string[]} conditions
 * @property {{name: string, held: boolean, prompts: boolean}[]} effects The weakest first.
 * @property {number} scanned
 * @property {string[]} errors
 * @property {?{file: string, beside: ?string, opening: string, commands: string[]}} draft
 * @property {?string} no_draft Why nothing can be exported.
 */

const records = (/** @type {string} */ kind) => [...document.querySelectorAll(`script[data-kind="${kind}"]`)];
const parse = (/** @type {Element} */ record) => JSON.parse(record.textContent ?? "");

/** @type {Run} */
export const run = parse(records("run")[0]);
export const screens = records("screen").map(readScreen);
/** @type {Map<number, Reason[]>} */
export const reasons = new Map(records("why").map(parse));
export const decisions = byDecision(screens.flatMap((screen) => screen.items));

/** @param {Element} record @returns {Screen} */
function readScreen(record) {
  /** @type {Screen} */
  const screen = parse(record);
  screen.words = [screen.file, screen.app, screen.reports].join("\n").toLowerCase();
  screen.items = [undefined, ...(screen.controls ?? [])].map((control) => {
    const { verdict } = control ?? screen;
    const words = `${control?.label ?? ""}\n${control?.id ?? ""}\n${verdict.fired ?? ""}\n${verdict.words ?? ""}`;
    return { screen, control, verdict, words: words.toLowerCase(), fits: true };
  });
  if (record.nextElementSibling?.matches('[data-kind="screenshot"]')) screen.screenshot = record.nextElementSibling;
  return screen;
}

/** @param {Item[]} items */
function byDecision(items) {
  /** @type {Map<number, Item[]>} */
  const groups = new Map();
  for (const item of items) {
    if (!item.control) continue;
    const group = groups.get(item.control.decision);
    if (group) group.push(item);
    else groups.set(item.control.decision, [item]);
  }
  return groups;
}

/** @param {Screen} screen @returns {string | undefined} */
export const screenshotOf = (screen) => screen.screenshot && parse(screen.screenshot);

/** @type {Record<number, [allowed: Mend, held: Mend]> | undefined} */
let mends;

/** They are read when first needed, as they can be most of a long report. @param {number} decision */
export function mendsOf(decision) {
  mends ??= Object.assign({}, ...records("mends").map(parse));
  return mends?.[decision];
}

const prompting = new Set(run.effects.filter((effect) => effect.prompts).map((effect) => effect.name));

export const isPrompt = (/** @type {Item} */ item) => prompting.has(item.verdict.effect);

/** Whether a reader would want to stop at it. @param {Item} item */
export const isFinding = ({ verdict }) => (run.against ? Boolean(verdict.was) : verdict.effect !== "allow");

export const titleOf = (/** @type {Item} */ item) => (item.control ? (item.control.label ?? "No label") : "The screen itself");
