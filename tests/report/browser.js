// Writes a report with the command, and opens it in the Chromium on PATH or in $CHROMIUM.

import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const root = fileURLToPath(new URL("../..", import.meta.url));
const policyc = resolve(root, process.env.POLICYC ?? "target/release/policyc");
const scratch = mkdtempSync(join(tmpdir(), "policyc-report-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

export const newFolder = () => mkdtempSync(join(scratch, "case-"));

export function launch() {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: ["--disable-quic"] });
}

/** `problems` collects script errors, dialogs and requests for anything but the page. */
export async function openReport(browser, scanArguments, pageOptions = {}) {
  const file = join(newFolder(), "report.html");
  const scan = spawnSync(policyc, ["scan", ...scanArguments, "--html", file], { cwd: root, stdio: ["ignore", "ignore", "inherit"] });
  if (scan.error) throw scan.error;

  const page = await browser.newPage({ viewport: { width: 1400, height: 800 }, ...pageOptions });
  const url = pathToFileURL(file).href;
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => problems.push(message.text()));
  page.on("dialog", (dialog) => (problems.push(dialog.message()), dialog.dismiss()));
  page.on("request", (request) => request.url() === url || problems.push(request.url()));
  await page.goto(url);
  await page.locator(".control").first().waitFor();
  return { page, problems, file, status: scan.status };
}
