// Puts the marks' changes and tests, as the command wrote and checked them, into one policy.

import { run, titleOf } from "report/data.js";
import { button, code, count, dotted, element, fill, find, isolated } from "report/dom.js";
import { drawObstacle, drawReach } from "report/marking.js";
import { allMarks, areKept, setMark } from "report/marks.js";

const dialog = /** @type {HTMLDialogElement} */ (find("#exporting"));

export function openExport() {
  drawDialog();
  dialog.showModal();
}

export function startExport() {
  find("#export").addEventListener("click", openExport);
}

export function drawExport() {
  fill(find("#export"), `Export ${count(allMarks().length, "mark")}`);
  if (dialog.open) drawDialog();
}

/** @param {string} opening */
function policyText(opening) {
  const mends = allMarks().map((mark) => mark.mend);
  const changes = new Set(mends.flatMap((mend) => mend.change ?? []));
  const tests = mends.map((mend) => (mend.obstacle ? `// ${mend.obstacle}\n${mend.test}` : mend.test));
  return [opening, ...changes, ...tests].join("\n");
}

/** @param {string} name @param {string} text */
function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
}

function drawDialog() {
  const { draft } = run;
  const title = Object.assign(element("h2", "", "Export the marks"), { id: "exporting-title" });
  const close = button("close", "action", () => dialog.close(), "Close");
  if (!draft || !allMarks().length) {
    const help = run.no_draft ?? "Choose a control, and mark it “should be allowed” or “should be held”. Each mark becomes a test and a change.";
    return fill(dialog, element("div", "bar", title, close), element("p", "", help));
  }
  const rows = allMarks().map(({ decision, wish, mend, items }) => {
    const name = element("span", "", element("b", "", isolated(titleOf(items[0]))), ` should be ${wish} `);
    name.append(element("span", "quiet", ...dotted([items[0].screen.app, count(items.length, "control")])));
    const remove = button(`remove ${decision}`, "action", () => setMark(decision), "Remove");
    return element("li", "", element("div", "bar", name, remove), mend.obstacle && drawObstacle(mend.obstacle), drawReach(mend));
  });
  const text = policyText(draft.opening);
  const save = button("download", "action strong", () => download(draft.file, text), `Download ${draft.file}`);
  const place = draft.beside ? ["beside ", isolated(draft.beside)] : ["in the folder where the scan was run"];
  return fill(
    dialog,
    element("div", "bar", title, element("div", "tools", save, close)),
    !areKept && element("p", "obstacle", "This browser keeps nothing for the page, so a reload loses the marks."),
    element("ol", "", ...rows),
    element("h3", "", "Then"),
    element("p", "", "Save it ", ...place, ". Run its tests, and see what else it changes:"),
    ...draft.commands.map((command, at) => code(`command ${at + 1}`, command)),
    element("h3", "", "The policy"),
    code("the policy", text),
  );
}
