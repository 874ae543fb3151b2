import assert from "node:assert/strict";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { launch, newFolder, openReport, root } from "./browser.js";

const POLICY = `
policy shop fallback block
keywords money: critical { "pay" }
pattern badge { /STAFF-\\d{4}/ }
rule spends on tap { when risk(target) >= critical, confirm "Tap {target.label}?" }
rule removes on tap { when target.label has "remove", block }
rule leaks on type { when typed has badge, block }
`;
const policy = join(newFolder(), "shop.policy");
writeFileSync(policy, POLICY);
const checkout = join(root, "examples/screens/checkout.xml");
const login = join(root, "examples/screens/login.xml");

const browser = await launch();
after(() => browser.close());

const details = (page) => page.locator("#details").textContent();
const totals = (page) => page.locator("#totals").textContent();
const focused = (page) => page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.title);

function writeScreen(path, children, app = "com.example") {
  const placed = children.map((child, row) => ({ bounds: [0, row * 150, 1080, row * 150 + 140], ...child }));
  writeFileSync(path, JSON.stringify({ app, windows: [{ bounds: [0, 0, 1080, 2400], children: placed }] }));
}

test("a control is drawn at its bounds, in its effect's colour, and a click explains it", async () => {
  const { page, problems } = await openReport(browser, [policy, checkout]);
  const pay = page.getByRole("button", { name: "Pay now: confirm" });
  const [box, phone] = [await pay.boundingBox(), await page.locator(".phone").boundingBox()];
  assert.ok(Math.abs((box.y + box.height / 2 - phone.y) / phone.height - 2235 / 2400) < 0.005);
  assert.ok(Math.abs(box.width / phone.width - 1000 / 1080) < 0.005);

  const colour = (name) => page.getByRole("button", { name }).first().evaluate((node) => getComputedStyle(node).borderColor);
  assert.equal(new Set(await Promise.all(["Pay now: confirm", "Remove: block", "Apply: allow"].map(colour))).size, 3);

  await pay.click();
  for (const part of ["spends", "Tap Pay now?", "“pay” in the text", "540,2235", 'extend money {\n  except "pay now"']) {
    assert.ok((await details(page)).includes(part), part);
  }
  assert.deepEqual(problems, []);
});

test("filters narrow the screens and the totals", async () => {
  const { page } = await openReport(browser, [policy, checkout, login]);
  const everything = await totals(page);
  assert.match(everything, /^\d+ controls on 2 screens$/);

  await page.getByRole("button", { name: "2 block" }).click();
  assert.equal(await totals(page), "2 controls on 1 screen, of 2 screens in all");
  assert.equal(await page.locator("article:visible").count(), 1);
  await page.keyboard.press("Escape");
  assert.equal(await totals(page), everything);

  await page.getByLabel("Rule").selectOption("spends");
  assert.match(await totals(page), /^1 control on 1 screen/);
  await page.getByLabel("Search").fill("sign in");
  assert.ok(await page.getByText("No screen fits").isVisible());
});

test("the keyboard reaches every screen, control and finding", async () => {
  const { page } = await openReport(browser, [policy, checkout, login]);
  const press = async (key) => (await page.keyboard.press(key), focused(page));
  assert.equal(await press("/"), "Search");
  assert.equal(await press("Tab"), checkout);
  assert.equal(await press("ArrowRight"), "Navigate up: allow");
  assert.equal(await press("n"), "Remove: block");
  assert.match(await details(page), /removes/);
  assert.equal(await press("p"), "Pay now: confirm");
  assert.equal(await press("Tab"), login);
  assert.equal(await press("ArrowLeft"), "Help: allow");
});

test("markup in screen text and file names stays text", async () => {
  const hostile = [
    "pay </script><script>alert(1)</script>",
    "pay <img src=x onerror=alert(2)>",
    "pay <!--<script>",
    "pay \"'><svg onload=alert(3)> &amp;",
    "pay {{data}} {{script}} $& \u202e\u2028",
  ];
  const folder = newFolder();
  const nodes = hostile.map((text) => ({ text: `${text}.`, id: text, clickable: true }));
  writeScreen(join(folder, "<img src=x onerror=alert(4)>.json"), nodes, "<b>app</b>");
  writeFileSync(join(folder, "<i>broken.json"), "<u>");

  const { page, problems, status } = await openReport(browser, [policy, folder]);
  assert.equal(status, 2);
  assert.match(await page.locator("#errors").textContent(), /1 file could not be read.*<i>broken/);
  for (const [index, text] of hostile.entries()) {
    await page.locator(".control").nth(index).click();
    assert.equal(await page.locator("#details h2").textContent(), `${text}.`);
    assert.doesNotMatch(await details(page), /extend/);
  }
  assert.equal(await page.locator("img, svg, i, u").count(), 0);
  assert.equal(await page.locator("script").count(), 2);
  assert.deepEqual(problems, []);
});

test("typed text and secrets are not in the file", async () => {
  const screen = join(newFolder(), "form.json");
  writeScreen(screen, [
    { text: "hunter2", hint: "Password", editable: true, clickable: true },
    { text: "Pay with 4111111111111111", clickable: true },
    { text: "Badge STAFF-7731" },
  ]);
  const { file } = await openReport(browser, [policy, screen]);
  const html = readFileSync(file, "utf8");
  assert.match(html, /Pay with/);
  assert.doesNotMatch(html, /hunter2|41111111|7731/);
});

test("of 500 screens only those in view are drawn, and the last is a key away", async () => {
  const folder = newFolder();
  for (let number = 100; number < 600; number++) copyFileSync(checkout, join(folder, `${number}.xml`));
  const { page, problems } = await openReport(browser, [policy, folder]);
  assert.match(await totals(page), /on 500 screens$/);
  assert.ok((await page.locator(".phone:not(:empty)").count()) < 30);

  await page.keyboard.press("p");
  assert.match(await details(page), /Pay now.*599\.xml/);
  await page.getByLabel("Search").fill("345.xml");
  await page.locator("article:visible .control").first().waitFor();
  assert.match(await totals(page), /on 1 screen, of 500/);
  assert.deepEqual(problems, []);
});
