// All about the chosen control or screen.

import { decisions, titleOf } from "report/data.js";
import { button, code, count, element, fill, find, isolated, quoting, toggle } from "report/dom.js";
import { view } from "report/listing.js";
import { drawMarking } from "report/marking.js";
import { drawPhone, isTurned } from "report/phone.js";
import { drawEffect, drawReasons } from "report/reasons.js";
import { chosen, go, narrow, NO_CHOICE, NO_FILTERS } from "report/state.js";

/** @import {Item} from "report/data.js" */

let isEnlarged = false;

/** @param {() => void} redraw */
export function drawDetails(redraw) {
  const item = chosen();
  document.body.classList.toggle("choosing", Boolean(item));
  find("#details").role = item && narrow.matches ? "main" : "complementary";
  if (!item) return fill(find("#details"), element("p", "quiet", "Choose a control to see why it gets its verdict, and to mark it."));
  const { screen, control, verdict } = item;

  const hasFigure = narrow.matches || view() === "decisions";
  const enlarge = () => {
    isEnlarged = !isEnlarged;
    redraw();
  };
  const tools = [hasFigure && toggle(button("enlarge", "action", enlarge, "Enlarge"), isEnlarged), button("close", "action", () => go(NO_CHOICE), "Close")];
  const shape = isEnlarged ? "enlarged" : isTurned(screen) ? "turned" : "";
  const command = control ? control.touch && `${screen.command} ${control.touch}` : screen.command;
  return fill(
    find("#details"),
    element("div", "bar", drawEffect(verdict), element("div", "tools", ...tools)),
    hasFigure && element("figure", shape, drawPhone(screen)),
    element("h2", "", isolated(titleOf(item))),
    drawFacts(evidenceFor(item)),
    control && drawMarking(control.decision),
    ...drawReasons(verdict, control ? "this touch" : "a screen as such"),
    element("section", "", drawFacts(whereabouts(item)), drawOthers(item)),
    element("section", "command", element("h3", "", "The same in a terminal"), command ? code("the command", command) : element("p", "quiet", "No touch gets this verdict, as the control is covered.")),
  );
}

/** @typedef {[name: string, text: string | false | undefined]} Fact */

/** @param {string} name @param {string[]} [texts] @returns {Fact[]} */
const each = (name, texts) => (texts ?? []).map((text) => [name, text]);

/** @param {Item} item @returns {Fact[]} */
const evidenceFor = ({ screen, control, verdict }) => [
  ["Message", verdict.reason],
  ["Fallback", verdict.fallback && `The guard cannot judge, as ${verdict.fallback}.`],
  ["Before", verdict.was && (verdict.was.rule ? `${verdict.was.effect} by ${verdict.was.rule}` : "No rule fired.")],
  ...(control?.stakes ?? []),
  ...each("A yes is about", verdict.about?.map(([name, text]) => `${name}: “${text}”`)),
  ...each("Evidence", verdict.evidence),
  ...each("Beside the words", control?.context),
  ["Recognised as", screen.reports],
];

/** @param {Item} item @returns {Fact[]} */
const whereabouts = ({ screen, control }) => [
  ["Control", control && `node ${control.node}${control.display === undefined ? "" : ` on display ${control.display}`}`],
  ["Control", control?.id],
  ["Screen", screen.file],
  ["Screen", screen.app],
  ["Screen", screen.partial && "The capture has lost nodes."],
];

/** @param {Fact[]} facts */
function drawFacts(facts) {
  const given = facts.flatMap(([name, text]) => (text ? [{ name, text }] : []));
  const rows = given.flatMap(({ name, text }, at) => [
    name !== given[at - 1]?.name && element("dt", "", name),
    element("dd", "", element("bdi", "", ...quoting(text))),
  ]);
  return element("dl", "", ...rows);
}

/** @param {Item} item */
function drawOthers({ control }) {
  const members = (control && decisions.get(control.decision)) ?? [];
  const show = () => go({ ...NO_FILTERS, ...(narrow.matches && NO_CHOICE), view: "", decision: String(control?.decision) });
  const screens = count(new Set(members.map((member) => member.screen)).size, "screen");
  return members.length > 1 && button("others", "action", show, `Show all ${members.length}, on ${screens}`);
}
