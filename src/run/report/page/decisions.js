// The view that lists each control once, however many screens it is on.

import { titleOf } from "report/data.js";
import { count, dotted, element, isolated, number } from "report/dom.js";
import { markButtons } from "report/marking.js";
import { chooser } from "report/phone.js";
import { drawEffect } from "report/reasons.js";

/** @import {Item} from "report/data.js" */

/** @param {Item[][]} decisions */
export const drawDecisions = (decisions) => element("ol", "decisions", ...decisions.map(drawDecision));

/** @param {Item[]} items */
function drawDecision(items) {
  const [item] = items;
  const { control, verdict, screen } = item;
  const screens = count(new Set(items.map((member) => member.screen)).size, "screen");
  const facts = [control?.context?.[0] ?? (control?.label ? "" : control?.id?.split("/").pop()), verdict.rule, screen.app, screens];
  const title = [element("b", "times", number(items.length)), element("b", "", isolated(titleOf(item))), drawEffect(verdict)];
  const row = chooser(item, "decision", ...title, element("span", "quiet", ...dotted(facts)));
  return element("li", "", row, control && markButtons(control.decision, true));
}
