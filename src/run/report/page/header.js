// How the scan was run, the totals, and the filters by effect and by text.

import { isFinding, run, screens } from "report/data.js";
import { button, coloured, count, element, fill, find, isolated, number, quoting, toggle } from "report/dom.js";
import { chosenEffects, filters, shown } from "report/filter.js";
import { filterBy, state } from "report/state.js";

/** @import {Item} from "report/data.js" */

export const search = /** @type {HTMLInputElement} */ (find("#search"));

/** A screen's own verdict is counted apart, so that the effects add up to the controls. @param {Item[]} items */
function countEffects(items) {
  /** @type {Record<"controls" | "screens", Map<string, number>>} */
  const counts = { controls: new Map(), screens: new Map() };
  for (const item of items) {
    const own = item.control ? counts.controls : counts.screens;
    if (item.control || isFinding(item)) own.set(item.verdict.effect, (own.get(item.verdict.effect) ?? 0) + 1);
  }
  return counts;
}

const all = countEffects(screens.flatMap((screen) => screen.items));

export function startHeader() {
  document.title = `\u2068${run.policy}\u2069 · policyc scan`;
  fill(find("#policy"), isolated(run.policy), run.against && element("span", "quiet", " against "), run.against && isolated(run.against));
  fill(find("#conditions"), ...run.conditions.map((flag) => element("code", "", isolated(flag))));
  find("#conditions").hidden = !run.conditions.length;
  find("#errors").hidden = !run.errors.length;
  fill(find("#errors summary"), `${count(run.errors.length, "file")} could not be read`);
  for (const error of run.errors) find("#errors ul").append(element("li", "", ...quoting(error)));
  search.addEventListener("input", () => filterBy({ search: search.value }, Boolean(state.search)));
}

export function drawHeader() {
  if (search.value !== state.search) search.value = state.search;
  const counts = countEffects(shown().items);
  const controls = [...counts.controls.values()].reduce((sum, times) => sum + times, 0);
  const outOf = filters().some(Boolean) || run.against ? `, of ${count(run.scanned, "screen")} in all` : "";
  fill(find("#totals"), `${count(controls, run.against ? "changed control" : "control")} on ${count(shown().screens.length, "screen")}${outOf}`);

  const picked = chosenEffects();
  const names = run.effects.map((effect) => effect.name);
  const chips = names.filter((effect) => all.controls.has(effect) || all.screens.has(effect) || picked.includes(effect)).map((effect) => {
    const flip = () => filterBy({ effects: names.filter((name) => picked.includes(name) !== (name === effect)).join() });
    const [isOff, wholeScreens] = [picked.length > 0 && !picked.includes(effect), counts.screens.get(effect)];
    const times = !isOff && element("b", "", `${number(counts.controls.get(effect) ?? 0)} `);
    const chip = button(effect, "action", flip, times, effect, wholeScreens ? ` + ${count(wholeScreens, "screen")}` : "");
    return coloured(toggle(chip, picked.includes(effect)), effect);
  });
  fill(find("#effects"), ...chips);
}
