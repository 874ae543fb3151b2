// Times the page at 5,000 screens: `npm run speed -- REPORT` repeats the screens of a report until there are so many.
// No copy shares a decision with another, which is the worst case.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Folder, launch, totals } from "./browser.js";

const SCREENS = 5000;
const REPEATED = /^<script type="application\/json" data-kind="(screen|mends)">/;

const lines = readFileSync(process.argv[2], "utf8").split("\n");
const records = lines.filter((line) => REPEATED.test(line)).join("\n");
const copies = Array.from({ length: Math.ceil(SCREENS / records.match(/data-kind="screen"/g).length) - 1 }, (_, copy) =>
  records.replace(/(?<="decision":|[{,]")\d{10,}/g, (key) => Number(key) + copy + 1).replaceAll('"file":"', `"file":"${copy}/`),
);
const html = lines.toSpliced(lines.findIndex((line) => REPEATED.test(line)), 0, ...copies).join("\n");
const folder = new Folder();
folder.write("report.html", html);

const browser = await launch();
const page = await browser.newPage({ viewport: { width: 1400, height: 800 } });
await page.goto(pathToFileURL(join(folder.path, "report.html")).href);
const median = (times) => Math.round(times.toSorted((one, other) => one - other)[times.length >> 1]);
const opening = [];
for (let round = 0; round < 3; round++) {
  await page.reload();
  opening.push(await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))));
}
console.log(`${await totals(page)}, ${Math.round(html.length / 1e6)} MB: opens in ${median(opening)} ms`);

const filtering = [];
for (const query of ["e", "de", "delete", "", "pay", "ok", "s", "7/", ""]) {
  const time = await page.locator("#search").evaluate((search, value) => {
    const start = performance.now();
    Object.assign(search, { value }).dispatchEvent(new Event("input"));
    document.body.getBoundingClientRect();
    return performance.now() - start;
  }, query);
  filtering.push(time);
}
console.log(`filters and lays out in ${median(filtering)} ms, at most ${Math.round(Math.max(...filtering))} ms`);
await browser.close();
