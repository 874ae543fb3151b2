// A verdict in words: why its rules fired, and why the others did not.

import { reasons } from "report/data.js";
import { badge, element } from "report/dom.js";

/** @import {Reason, Verdict} from "report/data.js" */

const OUTCOMES = { fired: "fired", excused: "was excused", silent: "did not fire" };

/** @param {Verdict} verdict */
export const drawEffect = ({ effect, was }) => element("span", "effect", was && badge(was.effect), was && " → ", badge(effect));

/** The policy's own text stands in backticks. @param {string} sentence */
const withCode = (sentence) => sentence.split("`").map((part, at) => (at % 2 ? element("code", "", element("bdi", "", part)) : part));

/** @param {Reason[]} alike Rules with the same outcome, for the same reasons. */
function drawReason(alike) {
  const [{ outcome, facts, terms }] = alike;
  const lead = element("p", "", element("b", "", alike.map(({ rule }) => rule).join(", ")), ` ${OUTCOMES[outcome]}${facts.length ? ", because" : "."}`);
  const docs = alike.flatMap(({ rule, doc }) => (doc ? [[rule, doc]] : []));
  const comments = [...docs, ...terms].map(([name, text]) => element("p", "", ...withCode(`\`${name}\`: ${text}`)));
  const causes = facts.length > 0 && element("ul", "", ...facts.map((fact) => element("li", "", ...withCode(fact))));
  return element("li", "", lead, causes, element("div", "terms quiet", ...comments));
}

/** @param {string} heading @param {Reason[]} listed */
function drawList(heading, listed) {
  const gist = (/** @type {Reason} */ { rule, outcome, facts }) => [outcome, ...(facts.length ? facts : [rule])].join("\n");
  const groups = [...new Set(listed.map(gist))].map((shared) => listed.filter((reason) => gist(reason) === shared));
  return groups.length > 0 && element("section", "", element("h3", "", heading), element("ol", "reasons", ...groups.map(drawReason)));
}

/** @param {Verdict} verdict @param {string} subject What was judged, as in "no rule is about a screen". */
export function drawReasons(verdict, subject) {
  const all = reasons.get(verdict.why) ?? [];
  const having = (/** @type {Reason["outcome"]} */ outcome) => all.filter((reason) => reason.outcome === outcome);
  return [
    drawList("Why", having("fired")),
    drawList(verdict.effect === "allow" ? "Why no rule fired" : "Why not the other rules", [...having("excused"), ...having("silent")]),
    !all.length && element("section", "", element("h3", "", "Why"), element("p", "", `The policy has no rule about ${subject}.`)),
  ];
}
