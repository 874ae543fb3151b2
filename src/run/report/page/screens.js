// The view that draws each screen.

import { isFinding } from "report/data.js";
import { count, dotted, element, isolated } from "report/dom.js";
import { chooser, drawPhone, isTurned } from "report/phone.js";

/** @import {Screen} from "report/data.js" */

/** About so many cards fill a window. */
const IN_SIGHT = 8;

/** The cards on show, which the next filter is likely to keep. @type {Map<Screen, HTMLElement>} */
let cards = new Map();

/** @param {Screen[]} screens */
export function drawScreens(screens) {
  cards = new Map(screens.map((screen, at) => [screen, cards.get(screen) ?? drawCard(screen, at >= IN_SIGHT)]));
  return element("div", "cards", ...cards.values());
}

/** @param {Screen} screen @param {boolean} mayBeOutOfSight */
function drawCard(screen, mayBeOutOfSight) {
  const [itself, ...controls] = screen.items;
  const findings = controls.filter(isFinding).length;
  const facts = [isFinding(itself) ? screen.verdict.effect : "", screen.reports, findings ? count(findings, "finding") : "", screen.app];
  const name = isolated(screen.file.split(/\/|\\(?!u\{)/).pop() ?? "");
  const heading = chooser(itself, "heading", element("b", "", name), element("span", "quiet", ...dotted(facts)));
  heading.title = screen.file;
  return element("article", isTurned(screen) ? "turned" : "", heading, drawPhone(screen, mayBeOutOfSight));
}
