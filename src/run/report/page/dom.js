// Building the page. Every text is set as a text node, never as markup.

/** @typedef {Node | string | false | null | undefined} Child */

const NUMBERS = new Intl.NumberFormat("en");

export const find = (/** @type {string} */ selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/** @param {Element} parent @param {...Child} children */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.flatMap((child) => child || []));
}

/** @param {string} tag @param {string} className @param {...Child} children */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  fill(made, ...children);
  return made;
}

/** `name` lets it keep the focus when it is drawn anew.
 * @param {string} name @param {string} className @param {() => void} act @param {...Child} children */
export function button(name, className, act, ...children) {
  const made = element("button", className, ...children);
  made.dataset.name = name;
  made.addEventListener("click", act);
  return made;
}

/** @param {HTMLElement} made @param {boolean} pressed */
export const toggle = (made, pressed) => Object.assign(made, { ariaPressed: String(pressed) });

/** @param {HTMLElement} made @param {string} effect */
export function coloured(made, effect) {
  made.dataset.effect = effect;
  return made;
}

export const badge = (/** @type {string} */ effect) => coloured(element("span", "badge", effect), effect);

/** Keeps right-to-left text from reordering what is around it. */
export const isolated = (/** @type {string} */ text) => element("bdi", "", text);

/** Isolates what a text quotes. @param {string} text */
export const quoting = (text) =>
  text.split(/(?<=“)([^]*?)(?=”(?![^“]*”))|(?<=["'])([^"'\n]*[^\0-\x7f][^"'\n]*)(?=["'])/).map((part, at) => part && (at % 3 ? isolated(part) : part));

/** @param {(string | undefined)[]} texts */
export const dotted = (texts) => texts.flatMap((text) => (text ? [" · ", isolated(text)] : [])).slice(1);

export const number = (/** @type {number} */ value) => NUMBERS.format(value);

/** @param {number} value @param {string} noun */
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

/** For screen readers. @param {string} text */
export function say(text) {
  find("#said").textContent = text;
}

/** A command or a piece of policy, with a way to copy it. @param {string} what @param {string} text */
export function code(what, text) {
  const shown = element("pre", "", ...quoting(text.trimEnd()));
  const select = () => getSelection()?.selectAllChildren(shown);
  const copy = () => navigator.clipboard.writeText(text).then(() => say(`Copied ${what}`), select);
  return element("div", "listing-code", shown, Object.assign(button(`copy ${what}`, "", copy, "Copy"), { ariaLabel: `Copy ${what}` }));
}

/** If `draw` replaces the focused button, its successor gets the focus, or else the part that held it. @param {() => void} draw */
export function keepingFocus(draw) {
  const focused = /** @type {HTMLElement | null} */ (document.activeElement);
  const part = focused?.closest("header, nav, main, #details, dialog");
  draw();
  if (!focused || !part || focused.isConnected) return;
  const buttons = [...part.querySelectorAll("button")];
  const fallback = part.matches("header, nav") ? buttons[0] : /** @type {HTMLElement} */ (part);
  (buttons.find((other) => other.dataset.name === focused.dataset.name) ?? fallback ?? find("main")).focus({ preventScroll: true });
}
