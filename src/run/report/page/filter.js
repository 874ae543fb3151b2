// What fits the filters. Every count in the page is taken from this.

import { byDecision, isFinding, isPrompt, screens } from "report/data.js";
import { state } from "report/state.js";

/** @import {Item, Screen} from "report/data.js" */
/**
 * @typedef {object} Shown
 * @property {Screen[]} screens
 * @property {Item[]} items
 * @property {Item[][]} decisions Those that prompt come first, and among them the most frequent.
 */

export const filters = () => [state.search, state.effects, state.rule, state.word, state.decision];

export const chosenEffects = () => state.effects.split(",").filter(Boolean);

/** How the address names a word of a set. @param {[string, string]} word */
export const wordName = ([word, set]) => `${set}:${word}`;

let last = { filters: "", shown: /** @type {Shown} */ ({ screens: [], items: [], decisions: [] }) };

export function shown() {
  const now = JSON.stringify(filters());
  if (now !== last.filters) last = { filters: now, shown: sift() };
  return last.shown;
}

/** @returns {Shown} */
function sift() {
  const { rule, word } = state;
  const [query, effects, decision] = [state.search.trim().toLowerCase(), chosenEffects(), Number(state.decision)];
  /** @param {Item} item */
  const fits = (item) =>
    (!effects.length || (effects.includes(item.verdict.effect) && (Boolean(item.control) || isFinding(item)))) &&
    (!rule || item.verdict.rule === rule) &&
    (!decision || item.control?.decision === decision) &&
    (!word || Boolean(item.verdict.words?.some((found) => wordName(found) === word)));

  /** @type {Item[]} */
  const items = [];
  const fitting = screens.filter((screen) => {
    const [isNamed, before] = [screen.words.includes(query), items.length];
    for (const item of screen.items) {
      item.fits = fits(item) && (isNamed || item.words.includes(query));
      if (item.fits) items.push(item);
    }
    return items.length > before;
  });
  const ranked = [...byDecision(items).values()].sort((one, other) => other.length - one.length);
  const weight = (/** @type {Item[]} */ [item]) => Number(isPrompt(item)) + Number(isFinding(item));
  return { screens: fitting, items, decisions: [2, 1, 0].flatMap((wanted) => ranked.filter((group) => weight(group) === wanted)) };
}

/** @template T @param {T[]} values @returns {Map<T, number>} */
export function tally(values) {
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}
