// Marking a control, and what the mark would put in the export.

import { decisions, mendsOf, run, titleOf } from "report/data.js";
import { button, code, coloured, count, dotted, element, isolated, say, toggle } from "report/dom.js";
import { markOf, mendOf, rivalOf, setMark, WISHES } from "report/marks.js";

/** @import {Wish} from "report/marks.js" */

const UNTESTABLE = "It cannot be marked: no touch in a test reaches it, or its dump is no file.";
const MOST_NAMES = 5;

/** @param {number} decision @param {Wish} wish */
export function flipMark(decision, wish) {
  if (!mendsOf(decision)) return say(run.no_draft ?? UNTESTABLE);
  const wasSet = markOf(decision) === wish;
  const rival = !wasSet && rivalOf(decision, wish);
  if (rival) return say(`Not marked, as “${titleOf(rival.items[0])}” should be ${rival.wish}`);
  setMark(decision, wasSet ? undefined : wish);
  return say(wasSet ? "Mark removed" : `Marked: should be ${wish}. ${mendOf(decision, wish)?.obstacle ?? ""}`);
}

/** @param {number} decision @param {boolean} isBrief */
export function markButtons(decision, isBrief) {
  const buttons = WISHES.map((wish) => {
    const made = button(`${decision} ${wish}`, "action", () => flipMark(decision, wish), isBrief ? wish : `Should be ${wish}`);
    const isSet = markOf(decision) === wish;
    Object.assign(made, { ariaLabel: `Should be ${wish}`, ariaDisabled: String(!isSet && Boolean(rivalOf(decision, wish))) });
    return coloured(toggle(made, isSet), wish === "held" ? "block" : "allow");
  });
  return mendsOf(decision) && element("div", "tools", isBrief && element("span", "quiet", "Should be"), ...buttons);
}

/** @param {string} obstacle */
export const drawObstacle = (obstacle) => element("p", "obstacle", `${obstacle} The export has the test alone, and it will fail.`);

/** What else a mark's change would touch. @param {import("report/data.js").Mend} mend */
export function drawReach(mend) {
  const others = (mend.reaches ?? []).flatMap((other) => decisions.get(other)?.slice(0, 1) ?? []);
  if (!others.length) return "";
  const names = others.slice(0, MOST_NAMES).map((item) => element("li", "", ...dotted([titleOf(item), item.control?.context?.[0], item.verdict.effect])));
  return element("div", "reach", element("p", "", `The change also applies to ${count(others.length, "other decision")}:`), element("ul", "", ...names));
}

/** @param {number} decision */
export function drawMarking(decision) {
  const section = element("section", "marking", element("h3", "", "Is this verdict right?"));
  section.append(markButtons(decision, false) ?? element("p", "quiet", run.no_draft ?? UNTESTABLE));
  for (const wish of WISHES) {
    const rival = rivalOf(decision, wish);
    if (!rival) continue;
    const why = `”, which you marked “should be ${rival.wish}”. Remove that mark to make this one “should be ${wish}”.`;
    section.append(element("p", "obstacle", "No change tells this control from “", isolated(titleOf(rival.items[0])), why));
  }
  const wish = markOf(decision);
  const mend = wish && mendOf(decision, wish);
  if (!mend) return section;
  if (mend.obstacle) section.append(drawObstacle(mend.obstacle));
  else if (!mend.change) section.append(element("p", "", "It is already. The export has a test that keeps it so."));
  section.append(drawReach(mend));
  section.append(code("the policy text", [mend.change, mend.test].filter(Boolean).join("\n")));
  return section;
}
