// What fits the filters. Every count in the page is taken from this.

import { decisions, isFinding, isPrompt, screens } from "report/data.js";
import { state } from "report/state.js";

/** @import {Item, Screen} from "report/data.js" */
/**
 * @typedef {object} Shown
 * @property {Screen[]} screens
 * @property {Item[]} items
 * @property {Item[][]} decisions Each with its items that fit. Those that prompt come first, and among them the most frequent.
 */

export const filters = () => [state.search, state.effects, state.rule, state.word, state.decision];

export const chosenEffects = () => state.effects.split(",").filter(Boolean);

/** How the address names a word of a set. @param {[string, string]} word */
export const wordName = ([word, set]) => `${set}:${word}`;

const weight = (/** @type {Item[]} */ [item]) => Number(isPrompt(item)) + Number(isFinding(item));

/** The decisions that prompt, the other findings and the rest. They are sorted once, so that a filter has little to sort. */
const BANDS = [2, 1, 0].map((wanted) =>
  [...decisions.values()].filter((group) => weight(group) === wanted).sort((one, other) => other.length - one.length),
);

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
  return { screens: fitting, items, decisions: rank() };
}

/** @returns {Item[][]} */
function rank() {
  const fits = (/** @type {Item} */ item) => item.fits;
  const bands = BANDS.map((band) => {
    // Most decisions fit wholly or not at all, and need no copy.
    const groups = band.filter((group) => group.some(fits)).map((group) => (group.every(fits) ? group : group.filter(fits)));
    return groups.sort((one, other) => other.length - one.length);
  });
  // `flat` is many times slower.
  return bands.reduce((all, band) => all.concat(band));
}

/** @template T @param {T[]} values @returns {Map<T, number>} */
export function tally(values) {
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}
