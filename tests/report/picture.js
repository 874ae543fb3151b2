// Redraws docs/report.png.

import { join } from "node:path";
import { control, Folder, launch, root } from "./browser.js";

const browser = await launch();
const options = { viewport: { width: 1530, height: 760 }, deviceScaleFactor: 1.25 };
const { page } = await new Folder().report(browser, "std.assistant screens --locale en", options);
await control(page, "Remove: confirm").click();
await page.keyboard.press("a");
await page.mouse.move(0, 0);
await page.screenshot({ path: join(root, "docs/report.png") });
await browser.close();
