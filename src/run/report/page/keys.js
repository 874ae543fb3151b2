// The keyboard's short cuts, and where the focus goes.

import { isFinding, titleOf } from "report/data.js";
import { find, say } from "report/dom.js";
import { openExport } from "report/exporting.js";
import { shown } from "report/filter.js";
import { search } from "report/header.js";
import { flipView, pageOf, view, zoomBy } from "report/listing.js";
import { flipMark } from "report/marking.js";
import { itemAt } from "report/phone.js";
import { choose, chosen, go, narrow, NO_CHOICE, NO_FILTERS } from "report/state.js";

/** @import {Item} from "report/data.js" */

/** @type {Record<string, number | undefined>} */
const ARROWS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

/** @type {Record<string, (() => void) | undefined>} */
const SHORT_CUTS = {
  "/": () => {
    if (narrow.matches) go(NO_CHOICE);
    search.focus();
  },
  n: () => move(listed(), 1, isFinding),
  p: () => move(listed(), -1, isFinding),
  a: () => mark("allowed"),
  h: () => mark("held"),
  d: () => find("#details").focus(),
  e: openExport,
  v: flipView,
  "+": () => zoomBy(1),
  "=": () => zoomBy(1),
  "-": () => zoomBy(-1),
};

/** The item that has the focus, or else the chosen one. */
const current = () => itemAt(document.activeElement) ?? chosen();

const listed = () => (view() === "screens" ? shown().items : shown().decisions.map(([first]) => first));

/** Focuses the first visible button for `item`, or else the part of the page that is on show. @param {Item} [item] */
export function focusOn(item) {
  const buttons = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(".chooser")]).filter((drawn) => drawn.offsetParent);
  const isItsRow = (/** @type {HTMLElement} */ drawn) => drawn.matches(".decision") && itemAt(drawn)?.control?.decision === item?.control?.decision;
  const own = buttons.find((drawn) => itemAt(drawn) === item) ?? buttons.find(isItsRow);
  own?.closest("article")?.scrollIntoView({ block: "nearest" });
  (own ?? find(narrow.matches && chosen() ? "#details" : "main")).focus();
}

/** Chooses the next of `among` that is wanted, going round. @param {Item[]} among @param {number} step @param {(item: Item) => boolean} wanted */
function move(among, step, wanted) {
  const from = current();
  const at = from ? among.indexOf(from) : -1;
  const inTurn = [...among.slice(at + 1), ...among.slice(0, at + 1)];
  const next = step > 0 ? inTurn.find(wanted) : inTurn.findLast((item) => item !== from && wanted(item));
  if (!next) return;
  const isInFigure = document.activeElement?.closest("figure");
  choose(next, { page: pageOf(next) });
  if (isInFigure && next.control) find("figure [aria-current]").focus();
  else focusOn(next);
}

/** @param {import("report/marks.js").Wish} wish */
function mark(wish) {
  const item = current();
  if (!item?.control) return say(item ? `${titleOf(item)} cannot be marked` : "Choose a control first");
  choose(item);
  return flipMark(item.control.decision, wish);
}

function escape() {
  if (narrow.matches && chosen()) go(NO_CHOICE);
  else if (find("#details").contains(document.activeElement)) focusOn(chosen());
  else go(NO_FILTERS);
}

/** @param {KeyboardEvent} event */
export function onKey(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || document.querySelector("dialog[open]")) return;
  const [arrow, focused, shortCut] = [ARROWS[key], itemAt(document.activeElement), SHORT_CUTS[key]];
  if (key === "Escape") {
    escape();
  } else if (target === search) {
    if (key !== "Enter") return;
    move(listed(), 1, (item) => Boolean(item.control) || isFinding(item));
  } else if (arrow && focused) {
    move(document.activeElement?.matches(".decision") ? listed() : focused.screen.items, arrow, (item) => item.fits);
  } else if (shortCut) {
    shortCut();
  } else {
    return;
  }
  event.preventDefault();
}
