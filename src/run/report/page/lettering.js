// Fits texts into their boxes, so that none is cut off or printed over another. Lengths are in percent of the screen's width.

/** @typedef {{left: number, top: number, width: number, height: number}} Box */
/** @typedef {Box & {lines: string[], size: number}} Lettering */

const SIZES = [4.6, 4.2, 3.8, 3.4, 3, 2.7, 2.4, 2.1, 1.8, 1.5, 1.2];
/** As in `style.css`. */
const LINE_HEIGHT = 1.2;
const MEASURED_AT = 100;
/** A word with its spaces, or one character of a script that may break anywhere. */
const PIECES = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}]\p{M}*\p{P}* *|[^ \p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}]{1,30} */gu;
const RIGHT_TO_LEFT = /^\P{L}*[\p{sc=Arabic}\p{sc=Hebrew}]/u;

const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
ruler.font = `${MEASURED_AT}px system-ui, sans-serif`;
/** @type {Map<string, number>} */
const widths = new Map();

/** At a size of 1. @param {string} text */
function widthOf(text) {
  const width = widths.get(text) ?? ruler.measureText(text).width / MEASURED_AT;
  widths.set(text, width);
  return width;
}

/** @param {string[]} pieces @param {number} room */
function wrap(pieces, room) {
  const lines = [{ text: "", width: 0, ink: 0 }];
  for (const piece of pieces) {
    const ink = widthOf(piece.trimEnd());
    if (lines[lines.length - 1].text && lines[lines.length - 1].width + ink > room) lines.push({ text: "", width: 0, ink: 0 });
    const line = lines[lines.length - 1];
    Object.assign(line, { text: line.text + piece, ink: line.width + ink, width: line.width + widthOf(piece) });
  }
  return lines;
}

/** @param {Box} one @param {Box} other */
export const overlaps = (one, other) =>
  one.left < other.left + other.width && other.left < one.left + one.width && one.top < other.top + other.height && other.top < one.top + one.height;

/** The largest lettering that stays in `box` and clear of `taken`, if there is one.
 * @param {string} text @param {Box} box @param {boolean} isCentred @param {Box[]} taken @returns {Lettering | undefined} */
export function letter(text, box, isCentred, taken) {
  const pieces = text.match(PIECES) ?? [];
  const lean = isCentred ? 0.5 : Number(RIGHT_TO_LEFT.test(text));
  for (const size of SIZES) {
    const lines = wrap(pieces, box.width / size);
    const [width, height] = [size * Math.max(...lines.map((line) => line.ink)), size * LINE_HEIGHT * lines.length];
    const ink = { left: box.left + (box.width - width) * lean, top: box.top + (box.height - height) / 2, width, height };
    if (width > box.width || height > box.height || taken.some((other) => overlaps(ink, other))) continue;
    return { ...ink, size, lines: lines.map((line) => line.text.trimEnd()) };
  }
  return undefined;
}
