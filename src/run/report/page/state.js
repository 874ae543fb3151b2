// What is being looked at. It lives in the address, so a reload, Back and a link all give the same view.

import { screens } from "report/data.js";

/** @import {Item} from "report/data.js" */

export const NO_FILTERS = { search: "", effects: "", rule: "", word: "", decision: "", page: "" };
export const NO_CHOICE = { screen: "", node: "" };
export const state = { view: "", zoom: "", ...NO_FILTERS, ...NO_CHOICE };

/** @typedef {typeof state} State */

const NAMES = /** @type {(keyof State)[]} */ (Object.keys(state));
const byFile = new Map(screens.map((screen) => [screen.file, screen]));
/** @type {() => void} */
let listener = () => {};

/** Calls `draw` now, and after every change. @param {() => void} draw */
export function follow(draw) {
  listener = draw;
  const read = () => {
    const given = new URLSearchParams(location.hash.slice(1));
    for (const name of NAMES) state[name] = given.get(name) ?? "";
    draw();
  };
  addEventListener("popstate", read);
  read();
}

/** A small step, such as a typed letter, makes no entry for Back. @param {Partial<State>} changes */
export function go(changes, isSmallStep = false) {
  Object.assign(state, changes);
  listener();
  const address = `#${new URLSearchParams(NAMES.flatMap((name) => (state[name] ? [[name, state[name]]] : [])))}`;
  if (address !== (location.hash || "#")) history[isSmallStep ? "replaceState" : "pushState"](null, "", address);
}

/** @param {Partial<State>} changes */
export const filterBy = (changes, isSmallStep = false) => go({ ...changes, page: "" }, isSmallStep);

export const chosen = () => byFile.get(state.screen)?.items.find((item) => String(item.control?.node ?? "") === state.node);

/** @param {Item} item @param {Partial<State>} [more] */
export const choose = (item, more) => go({ screen: item.screen.file, node: String(item.control?.node ?? ""), ...more }, Boolean(state.screen));

/** Below this width the details take the place of the list, as `style.css` has it. */
export const narrow = matchMedia("(max-width: 48rem)");
