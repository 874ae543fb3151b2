// The middle of the page: one page of screens or of decisions, and what steers it.

import { decisions, isPrompt, run, screens, titleOf } from "report/data.js";
import { drawDecisions } from "report/decisions.js";
import { button, element, fill, find, isolated, number, toggle } from "report/dom.js";
import { filters, shown } from "report/filter.js";
import { drawScreens } from "report/screens.js";
import { filterBy, go, NO_FILTERS, state } from "report/state.js";

/** @import {Item} from "report/data.js" */

/** Only so much is ever drawn, which keeps a long report quick. */
const PAGE = { screens: 24, decisions: 50 };
const CARD_WIDTHS = ["12.5rem", "19rem", "28rem", "42rem", "64rem"];

export const view = () => (state.view === "decisions" ? "decisions" : "screens");

/** @param {string} text @param {number} most */
const within = (text, most) => Math.max(Math.min(Math.trunc(Number(text)) || 0, most), 0);

const pages = () => Math.ceil(shown()[view()].length / PAGE[view()]);

/** From 0, although the address counts from 1. */
const page = () => Math.max(within(state.page, pages()) - 1, 0);

/** The page on which `item` is listed, as the address has it. @param {Item} item */
export function pageOf({ screen, control }) {
  const isOwn = (/** @type {Item[]} */ [first]) => first.control?.decision === control?.decision;
  const at = view() === "screens" ? shown().screens.indexOf(screen) : shown().decisions.findIndex(isOwn);
  return at < PAGE[view()] ? "" : String(Math.floor(at / PAGE[view()]) + 1);
}

const zoom = () => within(state.zoom, CARD_WIDTHS.length - 1);

/** @param {number} step */
export const zoomBy = (step) => go({ zoom: String(within(String(zoom() + step), CARD_WIDTHS.length - 1) || "") }, true);

export const flipView = () => filterBy({ view: view() === "screens" ? "decisions" : "" });

export function startListing() {
  /** @param {string} name @param {string} sign @param {number} step */
  const zoomer = (name, sign, step) => Object.assign(button(name, "action", () => zoomBy(step), sign), { ariaLabel: name });
  fill(find("#zoom"), zoomer("Zoom out", "−", -1), zoomer("Zoom in", "+", 1));
}

export function applyZoom() {
  find("#listing").style.setProperty("--card", CARD_WIDTHS[zoom()]);
}

export function drawListing() {
  const first = page() * PAGE[view()];
  const part = /** @template T @param {T[]} all */ (all) => all.slice(first, first + PAGE[view()]);
  const list = view() === "screens" ? drawScreens(part(shown().screens)) : drawDecisions(part(shown().decisions));
  const nothing = run.against && !screens.length ? "No effect changed." : "Nothing fits these filters.";
  fill(find("#listing"), list.childElementCount ? list : element("p", "quiet", nothing));
  find("#zoom").hidden = view() !== "screens";
  drawViews();
  drawFilters();
  drawPager();
}

function drawViews() {
  const [all, prompting] = [shown().decisions.length, shown().decisions.filter(([item]) => isPrompt(item)).length];
  /** @param {string} name @param {string} text */
  const tab = (name, text) => toggle(button(name, "action", () => view() === name || flipView(), text), view() === name);
  const share = prompting && prompting < all ? `${number(prompting)} of ${number(all)} prompt` : number(all);
  fill(find("#views"), tab("screens", `Screens (${number(shown().screens.length)})`), tab("decisions", `Decisions (${share})`));
}

function drawFilters() {
  const [member] = decisions.get(Number(state.decision)) ?? [];
  const names = { rule: state.rule, word: state.word.slice(state.word.indexOf(":") + 1), decision: member && titleOf(member) };
  const chips = Object.entries(names).map(
    ([filter, name]) => name && button(`drop ${filter}`, "action", () => filterBy({ [filter]: "" }), `${filter}: `, isolated(name), " ✕"),
  );
  fill(find("#filters"), ...chips, filters().some(Boolean) && button("clear", "action", () => go(NO_FILTERS), "Clear the filters"));
}

function drawPager() {
  /** @param {string} name @param {number} step */
  const turn = (name, step) => button(name, "action", () => go({ page: String(((page() + step + pages()) % pages()) + 1) }), name);
  find("#pager").hidden = pages() < 2;
  fill(find("#pager"), turn("Previous", -1), `Page ${number(page() + 1)} of ${number(pages())}`, turn("Next", 1));
}
