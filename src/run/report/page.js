// Draws the report. Every text from a screen is set as a text node, never as markup.

/** @typedef {{word: ?string, set: string, source: string, text: string}} Evidence */
/** @typedef {{effect: string, rule?: string, reason?: string, fallback?: string, fired?: string[], excused?: string[], evidence?: Evidence[]}} Verdict */
/** @typedef {{kind: string, node: number, bounds: number[], text: string, id?: string, point?: number[] | null, display?: number | null, verdict?: Verdict}} Shape */
/** @typedef {{file: string, app: string, size: number[], reports: string, verdict: Verdict, shapes: Shape[]}} Screen */
/** A screen's own verdict, or with a shape a control's.
 * @typedef {{card: Card, verdict: Verdict, shape?: Shape, words: string, fits: boolean, button?: HTMLElement}} Item */
/** @typedef {{screen: Screen, items: Item[], root: HTMLElement, phone: HTMLElement, drawn: boolean}} Card */

const TOP_WORDS = 8;
const LARGEST_TEXT = 4.6;
const NUMBERS = new Intl.NumberFormat("en");

const find = (/** @type {string} */ selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
const search = /** @type {HTMLInputElement} */ (find("#search"));
const ruleChoice = /** @type {HTMLSelectElement} */ (find("#rule"));
/** @type {{policy: string, effects: string[], screens: Screen[], errors: string[]}} */
const data = JSON.parse(find("#data").textContent ?? "");
/** @type {Set<string>} */
const chosenEffects = new Set();
/** @type {Item | undefined} */
let selected;

/** @param {string} tag @param {string} className @param {...(Node | string)} children */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** Keeps right-to-left text from reordering what is around it. */
const isolated = (/** @type {string} */ text) => element("bdi", "", text);

/** @param {number} number @param {string} noun */
const count = (number, noun) => `${NUMBERS.format(number)} ${noun}${number === 1 ? "" : "s"}`;

/** @param {Screen} screen @returns {Card} */
function makeCard(screen) {
  const findings = screen.shapes.filter((shape) => shape.verdict && shape.verdict.effect !== "allow").length;
  const facts = [screen.reports, findings ? count(findings, "finding") : "", screen.app].filter(Boolean).join(" · ");
  const heading = element("button", "heading", element("b", "", screen.file.split(/[/\\]/).pop() ?? ""), element("span", "quiet", facts));
  heading.title = screen.file;
  const phone = element("div", "phone");
  phone.style.aspectRatio = screen.size.join(" / ");
  phone.dataset.effect = screen.verdict.effect;

  /** @type {Card} */
  const card = { screen, items: [], root: element("article", "", heading, phone), phone, drawn: false };
  /** @param {Verdict} verdict @param {Shape} [shape] @returns {Item} */
  const item = (verdict, shape) => {
    const evidence = (verdict.evidence ?? []).flatMap((found) => [found.word, found.set]);
    const words = [screen.file, screen.app, screen.reports, shape?.text, shape?.id, ...evidence].join("\n").toLowerCase();
    return { card, verdict, shape, words, fits: true };
  };
  card.items = [item(screen.verdict), ...screen.shapes.flatMap((shape) => (shape.verdict ? [item(shape.verdict, shape)] : []))];
  attach(card.items[0], heading);
  return card;
}

/** @param {Item} item @param {HTMLElement} button */
function attach(item, button) {
  item.button = button;
  button.addEventListener("focus", () => select(item));
  // Safari does not focus a button on a click.
  button.addEventListener("click", () => button.focus());
}

/** Screens are drawn only as they come near, which keeps a long report quick. @param {Card} card */
function draw(card) {
  if (card.drawn) return;
  card.drawn = true;
  const { shapes, size } = card.screen;
  const items = new Map(card.items.map((item) => [item.shape, item]));
  const written = new Set(shapes.filter((shape) => shape.kind === "text").map((shape) => shape.text));
  for (const [position, shape] of shapes.entries()) {
    const item = items.get(shape);
    const box = element(item ? "button" : "div", shape.kind, item && written.has(shape.text) ? "" : shape.text);
    const [left, top, right, bottom] = shape.bounds.map((edge, index) => Math.min(Math.max(edge / size[index % 2], 0), 1) * 100);
    box.style.cssText = `left:${left}%;top:${top}%;width:${right - left}%;height:${bottom - top}%`;
    const height = ((bottom - top) * size[1]) / size[0];
    box.style.fontSize = `${fittingSize(shape.text, right - left, height)}cqw`;
    box.dir = "auto";
    if (item) {
      box.tabIndex = -1;
      box.dataset.effect = item.verdict.effect;
      box.title = box.ariaLabel = `${shape.text || "No label"}: ${item.verdict.effect}`;
      box.classList.toggle("faded", !item.fits);
      attach(item, box);
    } else {
      box.classList.toggle("own", shapes[position - 1]?.node === shape.node);
      box.ariaHidden = "true";
    }
    card.phone.append(box);
  }
}

/** A font size at which a text fits its box, on one line or wrapped. All in percent of the phone's width.
 * @param {string} text @param {number} width @param {number} height */
function fittingSize(text, width, height) {
  // Chinese, Japanese and Korean characters are square; others are a little over half as wide.
  const ems = (/** @type {string} */ part) => [...part].reduce((sum, letter) => sum + (letter >= "\u2e80" ? 1.05 : 0.6), 0);
  const onOneLine = Math.min(width / ems(text), height / 1.15);
  const longestWord = Math.max(...text.split(/[\s\u2e80-\uffff]/).map(ems));
  const wrapped = Math.min(Math.sqrt((width * height) / (1.8 * ems(text))), width / longestWord, height / 2.3);
  return Math.min(Math.max(onOneLine, wrapped), LARGEST_TEXT);
}

/** @param {Item} item */
function select(item) {
  selected?.button?.removeAttribute("aria-current");
  selected = item;
  item.button?.setAttribute("aria-current", "true");

  const { verdict, shape, card } = item;
  const badge = element("span", "badge", verdict.effect);
  badge.dataset.effect = verdict.effect;
  const facts = element("dl", "");
  /** @param {string} name @param {(Node | string | undefined)[]} values */
  const add = (name, values) => {
    const given = values.flatMap((value) => (value ? [element("dd", "", value)] : []));
    if (given.length) facts.append(element("dt", "", name), ...given);
  };
  add("Rule", [verdict.rule ?? verdict.fallback ?? "none fired"]);
  add("Reason", [verdict.reason]);
  add("Evidence", (verdict.evidence ?? []).map((found) => found.text));
  add("Also fired", (verdict.fired ?? []).filter((rule) => rule !== verdict.rule));
  add("Excused", verdict.excused ?? []);
  add("Recognised as", [card.screen.reports]);
  if (shape) {
    const place = shape.point ? ` at ${shape.point.join(",")}` : ", where no tap gets this verdict";
    add("Control", [`node ${shape.node}${shape.display ? ` on display ${shape.display}` : ""}${place}`, shape.id]);
  }
  add("Screen", [card.screen.file, card.screen.app]);
  add("If it is a false alarm", exceptions(item).map((line) => element("code", "", line)));
  const title = shape ? shape.text || "No label" : "The screen itself";
  find("#details").replaceChildren(badge, element("h2", "", isolated(title)), facts);
}

/** Lines for the policy that excuse a label. Only plain words are offered, so no screen can write policy. @param {Item} item */
function exceptions({ shape, verdict }) {
  const label = shape?.text.toLowerCase() ?? "";
  if (!/^[\p{L}\p{M}\p{N}]+( [\p{L}\p{M}\p{N}]+)+$/u.test(label)) return [];
  const inLabel = (verdict.evidence ?? []).filter((found) => found.set && found.word && found.word !== label && label.includes(found.word));
  return [...new Set(inLabel.map((found) => `extend ${found.set} {\n  except "${label}"\n}`))];
}

function applyFilters() {
  const query = search.value.trim().toLowerCase();
  const rule = ruleChoice.value;
  let [screens, controls] = [0, 0];
  for (const card of cards) {
    for (const item of card.items) {
      const { effect, fired } = item.verdict;
      const hasEffect = !chosenEffects.size || (chosenEffects.has(effect) && Boolean(item.shape || effect !== "allow"));
      item.fits = hasEffect && (!rule || (fired ?? []).includes(rule)) && item.words.includes(query);
      if (item.shape) item.button?.classList.toggle("faded", !item.fits);
      if (item.shape && item.fits) controls += 1;
    }
    card.root.hidden = !card.items.some((item) => item.fits);
    if (!card.root.hidden) screens += 1;
  }
  for (const chip of find("#effects").querySelectorAll("button")) {
    chip.ariaPressed = String(chosenEffects.has(chip.dataset.effect ?? ""));
  }
  const outOf = query || rule || chosenEffects.size ? `, of ${count(cards.length, "screen")} in all` : "";
  find("#totals").textContent = `${count(controls, "control")} on ${count(screens, "screen")}${outOf}`;
  find("#nothing").hidden = screens > 0;
}

/** Moves to the next of `among` that is wanted, going round. @param {Item[]} among @param {number} step @param {(item: Item) => boolean} wanted */
function move(among, step, wanted) {
  const at = selected ? among.indexOf(selected) : -1;
  const inTurn = [...among.slice(at + 1), ...among.slice(0, Math.max(at, 0))];
  const next = (step > 0 ? inTurn : inTurn.reverse()).find(wanted);
  if (!next) return;
  draw(next.card);
  next.button?.focus();
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const arrow = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[key];
  if (key === "Escape") {
    search.value = ruleChoice.value = "";
    chosenEffects.clear();
    applyFilters();
  } else if (target === search && key === "Enter") {
    move(items, 1, (item) => item.fits);
  } else if (target === search || target === ruleChoice) {
    return;
  } else if (key === "/") {
    search.focus();
  } else if (key === "n" || key === "p") {
    move(items, key === "n" ? 1 : -1, (item) => item.fits && item.verdict.effect !== "allow");
  } else if (arrow && selected && target === selected.button) {
    move(selected.card.items, arrow, (item) => item.fits);
  } else {
    return;
  }
  event.preventDefault();
}

function showFilters() {
  for (const effect of data.effects) {
    const judged = items.filter((item) => item.verdict.effect === effect && (item.shape || effect !== "allow"));
    if (!judged.length) continue;
    const chip = element("button", "", element("b", "", NUMBERS.format(judged.length)), ` ${effect}`);
    chip.dataset.effect = effect;
    chip.addEventListener("click", () => {
      if (!chosenEffects.delete(effect)) chosenEffects.add(effect);
      applyFilters();
    });
    find("#effects").append(chip);
  }
  for (const [rule, times] of byFrequency(items.flatMap((item) => item.verdict.fired ?? []))) {
    ruleChoice.append(new Option(`${rule} (${times})`, rule));
  }
  search.addEventListener("input", applyFilters);
  ruleChoice.addEventListener("change", applyFilters);
}

function showWords() {
  const words = byFrequency(items.flatMap((item) => item.verdict.evidence?.[0].word ?? [])).slice(0, TOP_WORDS);
  find("#words").hidden = !words.length;
  for (const [word, times] of words) {
    const button = element("button", "", isolated(word), element("b", "", String(times)));
    button.style.setProperty("--share", `${(100 * times) / words[0][1]}%`);
    button.addEventListener("click", () => {
      search.value = word;
      applyFilters();
    });
    find("#words ol").append(element("li", "", button));
  }
}

/** @param {string[]} names */
function byFrequency(names) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]);
}

function showScreens() {
  const byRoot = new Map(cards.map((card) => [/** @type {Element} */ (card.root), card]));
  const drawNear = (/** @type {IntersectionObserverEntry[]} */ entries) => {
    for (const entry of entries) {
      const card = byRoot.get(entry.target);
      if (card && entry.isIntersecting) draw(card);
    }
  };
  const observer = new IntersectionObserver(drawNear, { root: find("main"), rootMargin: "600px" });
  for (const card of cards) {
    find("#screens").append(card.root);
    observer.observe(card.root);
  }
}

function showErrors() {
  find("#errors").hidden = !data.errors.length;
  find("#errors summary").textContent = `${count(data.errors.length, "file")} could not be read`;
  for (const error of data.errors) find("#errors ul").append(element("li", "", error));
}

const cards = data.screens.map(makeCard);
const items = cards.flatMap((card) => card.items);
document.title = `${data.policy} · policyc scan`;
find("#policy").textContent = data.policy;
showFilters();
showWords();
showScreens();
showErrors();
applyFilters();
document.addEventListener("keydown", onKey);
