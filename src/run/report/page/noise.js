// The rules and words behind the prompts that are shown, the noisiest first.

import { isPrompt } from "report/data.js";
import { button, element, fill, find, isolated, number, toggle } from "report/dom.js";
import { shown, tally, wordName } from "report/filter.js";
import { filterBy, state } from "report/state.js";

/** @import {Child} from "report/dom.js" */

const MOST_ROWS = 12;

export function startNoise() {
  /** @type {HTMLDetailsElement} */ (find("#noise details")).open = !matchMedia("(max-width: 72rem)").matches;
}

export function drawNoise() {
  const prompts = shown().items.filter(isPrompt).map((item) => item.verdict);
  rank("rule", prompts.map((verdict) => verdict.rule ?? ""), (rule) => [rule]);
  rank("word", prompts.flatMap((verdict) => (verdict.words ?? []).map(wordName)), (name) => {
    const colon = name.indexOf(":");
    return [isolated(name.slice(colon + 1)), element("small", "quiet", name.slice(0, colon))];
  });
}

/** @param {"rule" | "word"} filter @param {string[]} names @param {(name: string) => Child[]} spell */
function rank(filter, names, spell) {
  const ranked = [...tally(names)].sort((one, other) => other[1] - one[1]).slice(0, MOST_ROWS);
  const rows = ranked.map(([name, times]) => {
    const isOn = state[filter] === name;
    const flip = () => filterBy({ [filter]: isOn ? "" : name });
    const row = button(`${filter} ${name}`, "", flip, element("span", "", ...spell(name)), element("b", "", number(times)));
    row.style.setProperty("--share", `${(100 * times) / ranked[0][1]}%`);
    return element("li", "", toggle(row, isOn));
  });
  fill(find(`#${filter}s`), ...rows, !rows.length && element("li", "quiet", "None"));
}
