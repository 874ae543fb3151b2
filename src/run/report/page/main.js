// Starts the page, and redraws the parts that a change touches.

import { drawDetails } from "report/details.js";
import { find, keepingFocus } from "report/dom.js";
import { drawExport, startExport } from "report/exporting.js";
import { filters } from "report/filter.js";
import { drawHeader, startHeader } from "report/header.js";
import { focusOn, onKey } from "report/keys.js";
import { applyZoom, drawListing, startListing, view } from "report/listing.js";
import { followMarks } from "report/marks.js";
import { drawNoise, startNoise } from "report/noise.js";
import { refreshPhones } from "report/phone.js";
import { chosen, follow, narrow, state } from "report/state.js";

/** @type {{filters?: string, page?: string, chosen?: import("report/data.js").Item}} */
let drawn = {};

function draw(haveMarksChanged = false) {
  const before = drawn;
  drawn = { filters: JSON.stringify(filters()), page: JSON.stringify([filters(), view(), state.page]), chosen: chosen() };
  const wasInDetails = find("#details").contains(document.activeElement);
  keepingFocus(() => {
    if (drawn.filters !== before.filters) {
      drawHeader();
      drawNoise();
    }
    if (drawn.page !== before.page || (haveMarksChanged && view() === "decisions")) drawListing();
    applyZoom();
    drawDetails(draw);
    drawExport();
    refreshPhones();
  });
  if (drawn.page !== before.page) (narrow.matches ? window : find("main")).scrollTo(0, 0);
  if (drawn.chosen === before.chosen) return;
  (narrow.matches ? window : find("#details")).scrollTo(0, 0);
  // The focus must not stay in a part that has just been hidden or emptied.
  if (drawn.chosen ? narrow.matches || !before.page : narrow.matches || wasInDetails) focusOn(drawn.chosen ?? before.chosen);
}

startHeader();
startNoise();
startListing();
startExport();
followMarks(() => draw(true));
follow(draw);
narrow.addEventListener("change", () => draw());
document.addEventListener("keydown", onKey);
