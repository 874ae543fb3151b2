// Draws one screen, from its nodes' bounds or over its screenshot.

import { screenshotOf, titleOf } from "report/data.js";
import { button, coloured, element, isolated } from "report/dom.js";
import { letter, overlaps } from "report/lettering.js";
import { markOf } from "report/marks.js";
import { choose, chosen } from "report/state.js";

/** @import {Bounds, Item, Screen} from "report/data.js" */
/** @import {Box} from "report/lettering.js" */

/** @type {WeakMap<Element, Item>} */
const items = new WeakMap();
/** @type {WeakMap<Element, Screen>} */
const phones = new WeakMap();

export const itemAt = (/** @type {Element | null} */ drawn) => (drawn ? items.get(drawn) : undefined);

export const isTurned = (/** @type {Screen} */ { size }) => size[0] > size[1];

/** A button that chooses `item`. @param {Item} item @param {string} className @param {...import("report/dom.js").Child} children */
export function chooser(item, className, ...children) {
  const made = button(`${item.screen.file} ${item.control?.node}`, `chooser ${className}`, () => choose(item), ...children);
  items.set(made, item);
  return made;
}

/** @param {Screen} screen @param {Bounds} bounds @returns {Box} */
function boxOf({ size }, bounds) {
  const [left, top, right, bottom] = bounds.map((edge, at) => (100 * Math.min(Math.max(edge, 0), size[at % 2])) / size[0]);
  return { left, top, width: right - left, height: bottom - top };
}

/** @param {HTMLElement} drawn @param {Box} box */
function placed(drawn, { left, top, width, height }) {
  drawn.style.cssText = `left:${left}cqw;top:${top}cqw;width:${width}cqw;height:${height}cqw`;
  return drawn;
}

/** Fitting the texts is most of a drawing's cost, so a phone that is out of sight can wait for it. */
const unlettered = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    if (!isIntersecting || target.querySelector(".lettering")) continue;
    unlettered.unobserve(target);
    target.append(...drawTexts(/** @type {Screen} */ (phones.get(target))));
  }
});

/** @param {Screen} screen */
export function drawPhone(screen, mayBeOutOfSight = false) {
  const phone = coloured(element("div", "phone"), screen.verdict.effect);
  phone.style.aspectRatio = screen.size.join(" / ");
  phones.set(phone, screen);
  const [source, elsewhere] = [screenshotOf(screen), element("div", "elsewhere")];
  if (source) phone.append(Object.assign(element("img", ""), { src: source, alt: "" }));

  const layers = (source ? [] : popupsOf(screen)).map(({ node, box }) => ({ node, drawn: placed(element("div", "popup"), box) }));
  for (const item of screen.items) {
    const { control, verdict } = item;
    if (!control) continue;
    const drawn = coloured(chooser(item, verdict.was ? "control changed" : "control"), verdict.effect);
    Object.assign(drawn, { tabIndex: -1, ariaLabel: `${titleOf(item)}: ${verdict.effect}`, title: `\u2068${titleOf(item)}\u2069` });
    if (control.display === undefined) {
      layers.push({ node: control.node, drawn: placed(drawn, boxOf(screen, control.bounds)) });
    } else {
      drawn.append(isolated(titleOf(item)));
      elsewhere.append(drawn);
    }
  }
  for (const layer of layers.sort((one, other) => one.node - other.node)) phone.append(layer.drawn);
  if (!source && mayBeOutOfSight) unlettered.observe(phone);
  else if (!source) phone.append(...drawTexts(screen));
  if (elsewhere.childElementCount) elsewhere.prepend(element("p", "quiet", "On another display"));
  return element("div", "", phone, elsewhere.childElementCount > 0 && elsewhere);
}

const popupsOf = (/** @type {Screen} */ screen) => (screen.popups ?? []).map(([node, bounds]) => ({ node, box: boxOf(screen, bounds) }));

/** What lies on top is lettered first, and takes the room. @param {Screen} screen */
function drawTexts(screen) {
  const onMain = (screen.controls ?? []).filter((control) => control.display === undefined);
  const controls = new Set(onMain.map((control) => control.node));
  const popups = popupsOf(screen);
  const texts = (screen.texts ?? []).map(([node, bounds, text]) => ({ node, box: boxOf(screen, bounds), text }));
  const labels = onMain.flatMap(({ node, bounds, label }) => {
    const box = boxOf(screen, bounds);
    const isWritten = texts.some((text) => text.node >= node && overlaps(text.box, box) && (text.node === node || text.text.includes(label ?? "")));
    return label && !isWritten ? [{ node, box, text: label }] : [];
  });

  /** @type {Box[]} */
  const inked = [];
  const written = [];
  for (const { node, box, text } of [...texts.reverse(), ...labels.reverse()]) {
    const covers = popups.filter((popup) => popup.node > node).map((popup) => popup.box);
    const lettering = letter(text, box, controls.has(node), [...inked, ...covers]);
    if (!lettering) continue;
    inked.push(lettering);
    const drawn = placed(element("div", controls.has(node) ? "lettering centred" : "lettering", lettering.lines.join("\n")), lettering);
    drawn.style.fontSize = `${lettering.size}cqw`;
    written.push(Object.assign(drawn, { dir: "auto", ariaHidden: "true" }));
  }
  return written;
}

/** Shows the choice, the filters and the marks on all that is drawn. */
export function refreshPhones() {
  const current = chosen();
  for (const drawn of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".chooser"))) {
    const item = items.get(drawn);
    const isSame = drawn.matches(".decision") ? item?.control?.decision === current?.control?.decision : item === current;
    drawn.ariaCurrent = isSame ? "true" : null;
    drawn.classList.toggle("faded", !item?.fits);
    const mark = item?.control && markOf(item.control.decision);
    if (mark) drawn.dataset.mark = mark;
    else delete drawn.dataset.mark;
  }
  for (const clue of document.querySelectorAll(".clue")) clue.remove();
  for (const phone of document.querySelectorAll(".phone")) {
    const screen = /** @type {Screen} */ (phones.get(phone));
    for (const { effect, marked } of [screen.verdict, ...(current?.control && current.screen === screen ? [current.verdict] : [])]) {
      const others = (marked ?? []).filter(([node]) => current?.screen !== screen || node !== current.control?.node);
      phone.append(...others.map(([, bounds]) => coloured(placed(element("div", "clue"), boxOf(screen, bounds)), effect)));
    }
  }
}
