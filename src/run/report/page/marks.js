// The reader's marks, which the browser keeps for this page.

import { decisions, mendsOf, run } from "report/data.js";

/** @typedef {"allowed" | "held"} Wish */

/** @type {Wish[]} */
export const WISHES = ["allowed", "held"];

const PLACE = `policyc marks ${location.pathname} ${run.policy}`;
/** Those for decisions that this scan lacks stay, in case a later one has them again. @type {Map<number, Wish>} */
let marks = new Map();
/** @type {() => void} */
let listener = () => {};
/** A browser may refuse a local file its storage. */
export let areKept = true;

function load() {
  try {
    marks = new Map(JSON.parse(localStorage.getItem(PLACE) ?? "[]"));
  } catch {
    areKept = false;
  }
}

/** @param {() => void} draw */
export function followMarks(draw) {
  listener = draw;
  load();
  addEventListener("storage", () => {
    load();
    draw();
  });
}

export const markOf = (/** @type {number} */ decision) => marks.get(decision);

/** @param {number} decision @param {Wish} wish */
export const mendOf = (decision, wish) => mendsOf(decision)?.[WISHES.indexOf(wish)];

export const allMarks = () =>
  [...marks].flatMap(([decision, wish]) => {
    const [mend, items] = [mendOf(decision, wish), decisions.get(decision)];
    return mend && items ? [{ decision, wish, mend, items }] : [];
  });

/** @param {number} decision @param {Wish} [wish] */
export function setMark(decision, wish) {
  if (wish) marks.set(decision, wish);
  else marks.delete(decision);
  try {
    localStorage.setItem(PLACE, JSON.stringify([...marks]));
  } catch {
    areKept = false;
  }
  listener();
}

/** An opposite mark that cannot hold together with this one. @param {number} decision @param {Wish} wish */
export function rivalOf(decision, wish) {
  const own = { decision, wish, mend: mendOf(decision, wish) };
  /** No excuse lifts the rule that a mark adds. @param {typeof own} one @param {typeof own} other */
  const undoes = (one, other) => one.mend?.reaches?.includes(other.decision) && (one.wish === "held" || !other.mend?.change);
  return allMarks().find((other) => other.wish !== wish && (undoes(own, other) || undoes(other, own)));
}
