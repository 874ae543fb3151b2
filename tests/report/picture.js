// Redraws docs/report.png.

import { join } from "node:path";
import { launch, openReport, root } from "./browser.js";

const browser = await launch();
const options = { viewport: { width: 1320, height: 690 }, deviceScaleFactor: 1.5 };
const { page } = await openReport(browser, ["std.assistant", "examples/screens", "--locale", "en"], options);
await page.getByRole("button", { name: "Pay now: confirm" }).click();
await page.mouse.move(0, 0);
await page.screenshot({ path: join(root, "docs/report.png") });
await browser.close();
