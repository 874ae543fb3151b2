// Writes a report with the command, and opens it in the Chromium on PATH or in $CHROMIUM.

import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const root = fileURLToPath(new URL("../..", import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), "policyc-report-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));
symlinkSync(resolve(root, process.env.POLICYC ?? "target/release/policyc"), join(scratch, "policyc"));

export const SHOP = `policy shop fallback block
keywords money: critical { "pay" }
pattern badge { /STAFF-\\d{4}/ }
/// Lets a tester through.
setting trusted = false
/// Asks before spending.
rule spends on tap, long_press { when risk(target) >= critical, unless trusted, about target.label, confirm "Tap “{target.label}”?" }
rule removes on tap, long_press { when target.label has "remove", block }
rule leaks on type { when typed has badge, block }
`;

/** A folder with `shop.policy`, and the example screens in `screens`. */
export class Folder {
  path = mkdtempSync(join(scratch, "case-"));

  constructor() {
    cpSync(join(root, "examples/screens"), join(this.path, "screens"), { recursive: true });
    this.write("shop.policy", SHOP);
  }

  write(name, content) {
    mkdirSync(dirname(join(this.path, name)), { recursive: true });
    writeFileSync(join(this.path, name), content);
  }

  /** The nodes are stacked in rows, unless they have bounds. */
  writeScreen(name, nodes, { app = "com.example", windows = [] } = {}) {
    const children = nodes.map((node, row) => ({ bounds: [0, row * 150, 1080, row * 150 + 140], ...node }));
    this.write(name, JSON.stringify({ app, windows: [{ bounds: [0, 0, 1080, 2400], children }, ...windows] }));
  }

  /** Runs a line as a user's shell would. */
  shell(line) {
    const env = { ...process.env, PATH: scratch + delimiter + process.env.PATH };
    const ran = spawnSync("bash", ["-c", line], { cwd: this.path, env, encoding: "utf8", maxBuffer: Infinity });
    if (ran.error) throw ran.error;
    return { status: ran.status, out: ran.stdout, all: ran.stdout + ran.stderr };
  }

  /** `problems` collects script errors, dialogs and requests for anything outside the page. */
  async report(browser, scanArguments, pageOptions = {}) {
    const scan = this.shell(`policyc scan ${scanArguments} --html report.html`);
    const page = await browser.newPage({ viewport: { width: 1400, height: 800 }, ...pageOptions });
    const url = pathToFileURL(join(this.path, "report.html")).href;
    const problems = [];
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("console", (message) => problems.push(message.text()));
    page.on("dialog", (dialog) => (problems.push(dialog.message()), dialog.dismiss()));
    page.on("request", (request) => /^(data|blob):/.test(request.url()) || request.url().startsWith(url) || problems.push(request.url()));
    await page.goto(url);
    return { page, problems, scan };
  }
}

export function launch() {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: ["--disable-quic"] });
}

export const control = (page, name) => page.getByRole("button", { name, exact: true }).first();
export const details = (page) => page.locator("#details").innerText();
export const totals = (page) => page.locator("#totals").textContent();
