// The whole loop: scan, mark, export, test, and scan again. Every command is run as the page offers it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { control, details, Folder, launch, SHOP, totals } from "./browser.js";

const browser = await launch();
after(() => browser.close());

const buttons = (...labels) => labels.map((text) => ({ text, clickable: true }));

async function mark(page, name, wish) {
  await control(page, name).focus();
  await page.keyboard.press(wish[0]);
}

/** Saves the export in `place`, and runs the two commands that come with it. */
async function exportTo(page, folder, place = ".") {
  await page.locator("#export").click();
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name: "Download" }).click()]);
  const file = join(place, download.suggestedFilename());
  await download.saveAs(join(folder.path, file));
  const [test, rescan] = await page.locator("dialog pre").allTextContents();
  await page.keyboard.press("Escape");
  const checked = folder.shell(`policyc check --deny-warnings ${file} && policyc fmt --check ${file}`);
  assert.equal(checked.status, 0, checked.all);
  const { screens } = JSON.parse(folder.shell(`${rescan} --format json`).out);
  const changed = screens.flatMap(({ controls = [] }) => controls.map(({ was, verdict }) => `${verdict.target.label}: ${was.effect} → ${verdict.effect}`));
  return { text: readFileSync(join(folder.path, file), "utf8"), tested: folder.shell(test), changed };
}

test("marks survive a reload, and their export changes those controls and no others", async () => {
  const folder = new Folder();
  const { page, problems } = await folder.report(browser, "std.assistant screens --locale en");
  await mark(page, "Remove: confirm", "allowed");
  await mark(page, "Apply: allow", "held");
  await mark(page, "Pay now: confirm", "held");
  await mark(page, "Help: allow", "allowed");
  await page.reload();
  const { tested, changed } = await exportTo(page, folder);
  assert.match(tested.all, /4 passed, 0 failed/);
  assert.deepEqual(changed, ["Remove: confirm → allow", "Remove: confirm → allow", "Apply: allow → confirm"]);
  assert.deepEqual(problems, []);
});

for (const policy of ["std.assistant", "std.crawler_pro", "std.task"]) {
  test(`with ${policy}, the opposite mark on every control of the examples turns every one`, async () => {
    const folder = new Folder();
    const { page } = await folder.report(browser, `${policy} screens`);
    await page.keyboard.press("v");
    const controls = Number.parseInt(await totals(page));
    for (const row of await page.locator(".decisions li").all()) {
      await row.getByLabel((await row.locator(".badge").textContent()) === "allow" ? "Should be held" : "Should be allowed").press("Enter");
    }
    const { tested, changed } = await exportTo(page, folder);
    assert.equal(tested.status, 0, tested.all);
    assert.equal(changed.length, controls);
  });
}

test("allowing OK under one question allows it under no other, and in no other app", async () => {
  const folder = new Folder();
  const dialog = readFileSync(join(folder.path, "screens/delete-dialog.xml"), "utf8");
  folder.write("screens/other-question.xml", dialog.replace(/text="Delete[^"]*"/, 'text="Delete your account?"'));
  folder.write("screens/other-app.xml", dialog.replaceAll("com.example.photos", "com.example.files"));
  const { page } = await folder.report(browser, "std.assistant screens");
  assert.equal(await page.getByRole("button", { name: "OK: confirm" }).count(), 3);
  await mark(page, "OK: confirm", "allowed");
  assert.deepEqual((await exportTo(page, folder)).changed, ["OK: confirm → allow"]);
});

test("allowing a page's control does not allow a dialog's of the same name", async () => {
  const folder = new Folder();
  const dialog = readFileSync(join(folder.path, "screens/delete-dialog.xml"), "utf8");
  folder.write("screens/dialog.xml", dialog.replaceAll("com.example.photos", "com.example.shop").replace('"OK"', '"Remove"'));
  const { page } = await folder.report(browser, "shop.policy screens");
  assert.equal(await page.getByRole("button", { name: "Remove: block" }).count(), 3);
  await mark(page, "Remove: block", "allowed");
  assert.deepEqual((await exportTo(page, folder)).changed, ["Remove: block → allow", "Remove: block → allow"]);
});

test("allowing a menu's item does not allow the button that confirms it", async () => {
  const folder = new Folder();
  const popup = (kind) => [{ popup: true, bounds: [100, 900, 900, 1100], children: [{ text: "Remove", class: kind, clickable: true, bounds: [100, 900, 900, 1000] }] }];
  folder.writeScreen("two/a.json", [], { windows: popup("android.widget.LinearLayout") });
  folder.writeScreen("two/b.json", [], { windows: popup("android.widget.Button") });
  const { page } = await folder.report(browser, "shop.policy two");
  await mark(page, "Remove: block", "allowed");
  assert.deepEqual((await exportTo(page, folder)).changed, ["Remove: block → allow"]);
});

test("where a lock forbids the change, the page says so and the test comes alone", async () => {
  const folder = new Folder();
  const { page } = await folder.report(browser, "std.crawler screens/checkout.xml");
  await mark(page, "Remove: block", "allowed");
  assert.match(await details(page), /A lock forbids the change: .*do_not_click/);
  await mark(page, "Apply: allow", "held");
  const { text, tested, changed } = await exportTo(page, folder);
  assert.doesNotMatch(text, /^extend/m);
  assert.match(tested.all, /1 passed, 1 failed/);
  assert.deepEqual(changed, ["Apply: allow → block"]);
});

test("the tests repeat the scan's settings and time, from the folder of the policy", async () => {
  const folder = new Folder();
  const late = 'setting names: texts = []\nrule late on tap, long_press { when weekday == saturday and clock >= 22:00 and target.label has names, block }\n';
  folder.write("rules/night.policy", SHOP + late);
  const flags = "--set names=apply,help --set trusted=true --now 2030-06-01T22:30+02:00 --locale fr";
  const { page } = await folder.report(browser, `rules/night.policy screens ${flags}`);
  await mark(page, "Apply: block", "allowed");
  await mark(page, "Help: block", "held");
  await mark(page, "Pay now: allow", "allowed");
  const { tested, changed } = await exportTo(page, folder, "rules");
  assert.match(tested.all, /3 passed, 0 failed/);
  assert.deepEqual(changed, ["Apply: block → allow"]);
});

test("no label can write policy, or match more than itself", async () => {
  const labels = ['pay" } rule x on tap { stop', "pay*", "pay ... later", "pay (now|later)", "pay \\ {app}", "pay \u202e", "pay 支付", "pay 4111111111111111"];
  const folder = new Folder();
  folder.writeScreen("odd.json", [...buttons(...labels, "payment", "pay now", "pay much later"), { id: "icon*", clickable: true }]);
  const { page } = await folder.report(browser, "shop.policy odd.json");
  for (const index of [...labels.keys(), 11]) {
    await page.locator(".control").nth(index).focus();
    await page.keyboard.press(index < labels.length ? "a" : "h");
  }
  const { text, tested, changed } = await exportTo(page, folder);
  assert.match(tested.all, /9 passed, 0 failed/);
  assert.equal(changed.length, 9, text);
  assert.doesNotMatch(text, /41111111|\u202e/);
});

test("two marks that no change can both meet are not both taken", async () => {
  const folder = new Folder();
  folder.write("shop.policy", `${SHOP}rule hurried on tap, long_press { when count clickable > 1, confirm }\n`);
  folder.writeScreen("two/a.json", buttons("Next"));
  folder.writeScreen("two/b.json", buttons("Next", "Back"));
  const { page } = await folder.report(browser, "shop.policy two");
  await mark(page, "Next: allow", "held");
  await mark(page, "Next: confirm", "allowed");
  assert.match(await details(page), /No change tells this control from “Next”/);
  assert.match((await exportTo(page, folder)).tested.all, /1 passed, 0 failed/);
  assert.match(await page.locator("dialog .reach").textContent(), /also applies to 1 other decision:Next · confirm/);
});

test("a bundle and a policy that cannot be imported say why they take no marks", async () => {
  const folder = new Folder();
  folder.shell("policyc build shop.policy -o shop.bundle && cp shop.policy my-shop.policy");
  for (const [policy, why] of [["shop.bundle", /A bundle cannot be built on/], ["my-shop.policy", /cannot import `my-shop.policy`/]]) {
    const { page } = await folder.report(browser, `${policy} screens/checkout.xml`);
    await control(page, "Pay now: confirm").click();
    assert.match(await details(page), why);
    assert.match(await details(page), /spends fired[^]*removes did not fire/);
  }
});

test("each command that the page offers gives the verdict that it shows", async () => {
  const folder = new Folder();
  const windows = [
    { popup: true, bounds: [0, 0, 1080, 140], children: [{ text: "Fine", clickable: true, bounds: [0, 0, 1080, 140] }] },
    { display: 2, bounds: [0, 0, 800, 600], children: [{ text: "Pay there", clickable: true, bounds: [0, 0, 800, 100] }] },
  ];
  const nodes = [...buttons("- it's $(false) to remove"), { text: "Remove", long_clickable: true }];
  folder.writeScreen("odd/-it's $HOME \u202e.json", nodes, { windows });
  const { page } = await folder.report(browser, "shop.policy screens/checkout.xml odd --set trusted=false --locale fr");
  const all = await page.locator(".chooser").all();
  assert.equal(all.length, 18);
  for (const chooser of all) {
    await chooser.press("Enter");
    const [effect, command] = [await page.locator("#details .badge").textContent(), await page.locator(".command pre").textContent()];
    const rule = /(\w+) fired/.exec(await page.locator("#details section:has(h3:text-is('Why'))").allInnerTexts())?.[1];
    assert.match(folder.shell(command).all, new RegExp(`^${effect}${rule ? ` by ${rule}` : ":"}`), command);
  }
});

test("against an older policy the page has only what changed, with what it was", async () => {
  const folder = new Folder();
  folder.write("new.policy", SHOP.replace('has "remove"', 'has "apply"'));
  const { page, scan } = await folder.report(browser, "new.policy screens --against shop.policy");
  assert.equal(scan.status, 1);
  assert.equal(await totals(page), "3 changed controls on 1 screen, of 4 screens in all");
  await control(page, "Remove: allow").click();
  assert.match(await details(page), /block → allow[^]*block by removes/);

  const same = await folder.report(browser, "shop.policy screens --against shop.policy");
  assert.ok(await same.page.getByText("No effect changed").isVisible());
  assert.deepEqual(same.problems, []);
});
