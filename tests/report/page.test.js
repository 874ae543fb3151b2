// What the page shows, and how it is worked.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import axe from "axe-core";
import { control, details, Folder, launch, root, totals } from "./browser.js";

const TWO_SCREENS = "shop.policy screens/checkout.xml screens/login.xml";
const NARROW = { viewport: { width: 480, height: 800 } };
const FEEDS = `policy feeds fallback block
screen feed { any (scrollable and height > 80) }
rule no_feeds on screen { when feed, block }
rule no_likes on tap, long_press { when target.label has "like", block }
`;

const browser = await launch();
after(() => browser.close());

const focused = (page) => page.evaluate(() => document.activeElement.ariaLabel ?? (document.activeElement.title || document.activeElement.textContent));
const texts = (page, selector) => page.locator(selector).allTextContents();
const buttons = (...labels) => labels.map((text) => ({ text, clickable: true }));

function withFeed() {
  const folder = new Folder();
  folder.write("feeds.policy", FEEDS);
  folder.writeScreen("feed.json", [{ scrollable: true, bounds: [0, 240, 1080, 2400] }, ...buttons("Like")]);
  return folder;
}

test("a control is drawn at its bounds, in its effect's colour, and a click says why and why not", async () => {
  const { page, problems } = await new Folder().report(browser, "shop.policy screens/checkout.xml");
  const [box, phone] = [await control(page, "Pay now: confirm").boundingBox(), await page.locator(".phone").boundingBox()];
  assert.ok(Math.abs((box.y + box.height / 2 - phone.y) / phone.height - 2235 / 2400) < 0.005);
  assert.ok(Math.abs(box.width / phone.width - 1000 / 1080) < 0.005);
  const colour = (name) => control(page, name).evaluate((node) => getComputedStyle(node).borderColor);
  assert.equal(new Set(await Promise.all(["Pay now: confirm", "Remove: block", "Apply: allow"].map(colour))).size, 3);

  await control(page, "Pay now: confirm").click();
  for (const part of [/Tap “Pay now”\?/, /“pay” in the text/, /target\.label: “Pay now”/, /spends fired, because\s+risk\(target\) >= critical is true/]) {
    assert.match(await details(page), part);
  }
  await control(page, "Apply: allow").click();
  assert.match(await details(page), /spends did not fire, because\s+risk\(target\) >= critical is false, as risk\(target\) is none/);
  assert.match(await details(page), /removes did not fire, because\s+target\.label has "remove" is false/);
  assert.deepEqual(problems, []);
});

test("the page says how the scan was run, and which excuse held", async () => {
  const flags = ["--locale fr,en", "--set trusted=true", "--now 2030-06-01T22:30:00+02:00"];
  const { page } = await new Folder().report(browser, `${TWO_SCREENS} ${flags.join(" ")}`);
  assert.deepEqual(await texts(page, "#conditions code"), flags);
  await control(page, "Pay now: allow").click();
  assert.match(await details(page), /spends was excused, because\s+trusted is true[^]*Lets a tester through/);
});

test("a payment shows its sum, and a message its recipient", async () => {
  const folder = new Folder();
  folder.writeScreen("pay.json", buttons("Pay €12.50"));
  const { page } = await folder.report(browser, "std.assistant pay.json screens/message-fr.xml");
  await control(page, "Pay €12.50: confirm").click();
  assert.match(await details(page), /Pays\s+.*12\.50/i);
  await control(page, "Envoyer: confirm").click();
  assert.match(await details(page), /Reaches\s+\S/i);
});

test("a blocked screen gives its reason and marks its nodes, though no word was found", async () => {
  const { page } = await withFeed().report(browser, "feeds.policy feed.json");
  await page.locator(".heading").click();
  assert.match(await details(page), /no_feeds fired, because\s+feed is true/);
  const [clue, phone] = [await page.locator(".clue").boundingBox(), await page.locator(".phone").boundingBox()];
  assert.ok(Math.abs(clue.height / phone.height - 0.9) < 0.005);
  assert.deepEqual([await totals(page), await texts(page, "#effects button")], ["1 control on 1 screen", ["1 block + 1 screen"]]);
});

test("every count is of what is shown, and the noisiest comes first", async () => {
  const { page } = await new Folder().report(browser, TWO_SCREENS);
  const effects = (await texts(page, "#effects b")).reduce((sum, text) => sum + Number(text), 0);
  assert.equal(await totals(page), `${effects} controls on 2 screens`);
  assert.deepEqual(await texts(page, "#rules li"), ["removes2", "spends1"]);

  await page.getByLabel("Search").fill("pay now");
  assert.equal(await totals(page), "1 control on 1 screen, of 2 screens in all");
  assert.deepEqual(await texts(page, "#effects button"), ["0 allow", "1 confirm", "0 block"]);
  assert.deepEqual([await texts(page, "#rules li"), await texts(page, "#words li")], [["spends1"], ["paymoney1"]]);
  await page.getByLabel("Search").fill("no such label");
  assert.ok(await page.getByText("Nothing fits").isVisible());
  await page.keyboard.press("Escape");
  await page.locator("#words button").first().click();
  assert.match(await totals(page), /^2 controls on 1 screen/);
});

test("a reload, the address and Back all give the same view", async () => {
  const { page } = await new Folder().report(browser, TWO_SCREENS);
  const view = async (of) => [await totals(of), await details(of), await of.getByLabel("Search").inputValue(), await texts(of, "[aria-pressed=true]")];
  await control(page, "2 block").click();
  await page.getByLabel("Search").fill("remove");
  await control(page, "Remove: block").click();
  const before = await view(page);
  assert.match(before[0], /^2 controls/);

  await page.reload();
  assert.deepEqual(await view(page), before);
  const other = await browser.newPage({ viewport: page.viewportSize() });
  await other.goto(page.url());
  assert.deepEqual(await view(other), before);
  await control(page, "Clear the filters").click();
  assert.notEqual(await totals(page), before[0]);
  await page.goBack();
  assert.deepEqual(await view(page), before);
  await page.goto("about:blank");
  await page.goBack();
  assert.deepEqual(await view(page), before);
});

test("every job can be done with the keyboard alone", async () => {
  const { page, problems } = await new Folder().report(browser, TWO_SCREENS);
  const press = async (key) => (await page.keyboard.press(key), focused(page));
  const tabTo = async (name) => {
    for (let presses = 0; !name.test(await press("Tab")); presses++) assert.ok(presses < 40, `Tab never reaches ${name}`);
  };
  await tabTo(/2 block/);
  assert.equal(await press("Enter"), "2 block");
  assert.match(await totals(page), /^2 controls/);
  await press("Escape");
  assert.equal(await press("/"), "Search");
  await tabTo(/checkout\.xml/);
  assert.equal(await press("ArrowRight"), "Navigate up: allow");
  assert.equal(await press("n"), "Remove: block");
  assert.equal(await press("p"), "Pay now: confirm");
  assert.equal(await press("d"), "Details");
  await tabTo(/Should be allowed/);
  assert.equal(await press("Space"), "Should be allowed");
  assert.equal(await press("Escape"), "Pay now: confirm");
  assert.equal(await press("Tab"), "screens/login.xml");
  assert.equal(await press("ArrowLeft"), "Help: allow");
  await press("h");
  assert.equal(await press("e"), "Download shop_marked.policy");
  const [download] = await Promise.all([page.waitForEvent("download"), press("Enter")]);
  assert.match(readFileSync(await download.path(), "utf8"), /“Pay now”.* is allowed[^]*“Help”.* is held/);
  assert.equal(await press("Escape"), "Help: allow");
  await press("v");
  assert.match(await press("n"), /Remove/);
  assert.match(await press("ArrowDown"), /Pay now/);
  assert.deepEqual(problems, []);
});

test("a narrow window shows the whole screen beside the evidence, and goes back to the control", async () => {
  const { page } = await new Folder().report(browser, TWO_SCREENS, NARROW);
  await control(page, "Pay now: confirm").click();
  for (const part of [page.locator("#details .phone"), page.getByText("“pay” in the text")]) {
    const { x, y, width, height } = await part.boundingBox();
    assert.ok(x >= 0 && y >= 0 && x + width <= 480 && y + height <= 800);
  }
  await page.keyboard.press("Escape");
  assert.equal(await focused(page), "Pay now: confirm");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 480);
});

test("labels are whole and apart in any script, and zoom makes them larger", async () => {
  const labels = ["清除所有浏览数据和缓存文件以及下载记录", "アカウントを完全に削除してログアウトする", "ลบบัญชีของฉันอย่างถาวร", "Donaudampfschifffahrt", "حذف الحساب نهائيا"];
  const folder = new Folder();
  const small = labels.map((text, row) => ({ text, clickable: true, bounds: [40, row * 130, 400, row * 130 + 120] }));
  folder.writeScreen("words.json", [...small, { text: "覆盖在其他文字上面的一段很长的说明文字", bounds: [0, 0, 1080, 120] }]);
  const { page } = await folder.report(browser, "shop.policy words.json");
  const measure = () =>
    page.locator(".lettering").evaluateAll((all) =>
      all.map((node) => ({ ...node.getBoundingClientRect().toJSON(), text: node.textContent, spill: node.scrollWidth - node.clientWidth })),
    );
  const drawn = await measure();
  for (const label of labels.slice(1)) assert.ok(drawn.some(({ text }) => text.replace(/\s/g, "") === label.replace(/\s/g, "")), label);
  for (const one of drawn) {
    assert.ok(one.spill <= 1, one.text);
    assert.equal(drawn.filter((other) => one.left < other.right && other.left < one.right && one.top < other.bottom && other.top < one.bottom).length, 1, one.text);
  }
  await control(page, "Zoom in").click();
  assert.ok((await measure())[0].height > 1.4 * drawn[0].height);
});

test("no screen text reorders the page's own", async () => {
  const folder = new Folder();
  folder.writeScreen("\u202elmx.json", buttons("pay \u202eesrever\u2067", "שלם pay שלם"), { app: "אפליקציה" });
  const { page } = await folder.report(browser, "shop.policy *lmx.json");
  await page.keyboard.press("n");
  await page.keyboard.press("a");
  assert.equal(await page.locator("#details h2").textContent(), "pay \\u{202e}esrever\\u{2067}");
  assert.doesNotMatch(await page.locator("body").innerText(), /[\u202a-\u202e\u2066-\u2069]/);

  await page.keyboard.press("n");
  await page.keyboard.press("v");
  // Outside isolated text, every character lies to the right of the one before it, or on a later line.
  const reordered = await page.locator("#details dd > bdi, .decision .quiet").evaluateAll((lines) =>
    lines.flatMap((line) => {
      const boxes = [...line.childNodes].filter((node) => node instanceof Text).flatMap((node) =>
        [...node.data].map((_, at) => {
          const range = new Range();
          range.setStart(node, at);
          range.setEnd(node, at + 1);
          return range.getBoundingClientRect();
        }),
      );
      const isOwn = !/\p{sc=Hebrew}/u.test(line.textContent[0]);
      return isOwn && boxes.some((box, at) => at && box.width && box.top === boxes[at - 1].top && box.left < boxes[at - 1].left) ? [line.textContent] : [];
    }),
  );
  assert.deepEqual(reordered, []);
  assert.match(await details(page), /Tap “שלם pay שלם”\?/);
});

test("markup in screen text and file names stays text", async () => {
  const hostile = [
    "pay </script><script>alert(1)</script>",
    "pay <img src=x onerror=alert(2)>",
    "pay <!--<script>",
    "pay \"'><svg onload=alert(3)> &amp;",
    "pay {{records}} {{style}} $&",
  ];
  const folder = new Folder();
  const nodes = hostile.map((text) => ({ text: `${text}.`, id: text, clickable: true }));
  folder.writeScreen("odd/<img src=x onerror=alert(4)>.json", nodes, { app: "<b>app</b>" });
  folder.write("odd/<i>broken.json", "<u>");

  const { page, problems, scan } = await folder.report(browser, "shop.policy odd");
  assert.equal(scan.status, 2);
  assert.match(await page.locator("#errors").textContent(), /1 file could not be read.*<i>broken/);
  for (const [index, text] of hostile.entries()) {
    await page.locator(".control").nth(index).click();
    await page.keyboard.press("a");
    assert.equal(await page.locator("#details h2").textContent(), `${text}.`);
  }
  await page.keyboard.press("e");
  assert.equal(await page.locator("img, svg, i, u, script:not([type])").count(), 0);
  assert.deepEqual(problems, []);
});

test("typed text and secrets are not in the file", async () => {
  const folder = new Folder();
  folder.writeScreen("form.json", [
    { text: "hunter2", hint: "Password", editable: true, clickable: true },
    ...buttons("Pay with 4111111111111111", "Badge STAFF-7731"),
    { text: "Your verification code" },
    ...buttons("482913"),
  ]);
  folder.shell("policyc scan shop.policy form.json --html report.html");
  const data = readFileSync(join(folder.path, "report.html"), "utf8").replace(/"decision":\d+/g, "");
  assert.match(data, /Pay with/);
  assert.doesNotMatch(data, /hunter2|41111111|STAFF-7731|\b482913\b/i);
});

test("a screenshot is drawn under the verdicts, and only when asked for", async () => {
  const folder = new Folder();
  folder.write("screens/checkout.png", readFileSync(join(root, "docs/report.png")));
  folder.write("screens/login.png", "<svg onload=alert(1)>");
  assert.equal(await (await folder.report(browser, TWO_SCREENS)).page.locator("img").count(), 0);

  const { page, problems, scan } = await folder.report(browser, `${TWO_SCREENS} --screenshots`);
  assert.match(scan.all, /with 1 screenshot\n[^]*login\.png`: it is no PNG/);
  assert.ok(await page.locator("article:first-child img").evaluate((image) => image.decode().then(() => image.naturalWidth > 0)));
  assert.equal(await page.locator("article:first-child .lettering, article:last-child img").count(), 0);
  await control(page, "Pay now: confirm").click();
  assert.deepEqual(problems, []);
});

test("300 screens are a few decisions, only a page of them is drawn, and the last is a key away", async () => {
  const folder = new Folder();
  for (let number = 100; number < 400; number++) folder.writeScreen(`many/${number}.json`, buttons("Help", "Remove", ...(number % 3 ? [] : ["Pay now"])));
  const { page, problems } = await folder.report(browser, "shop.policy many");
  assert.equal(await totals(page), "700 controls on 300 screens");
  assert.ok((await page.locator(".phone").count()) < 30);
  await page.keyboard.press("p");
  assert.match(await details(page), /Pay now[^]*399\.json/);
  assert.equal(await focused(page), "Pay now: confirm");
  await page.locator("article:last-child .lettering", { hasText: "Pay now" }).waitFor();

  await control(page, "Decisions (2 of 3 prompt)").click();
  assert.deepEqual(await texts(page, ".decision b"), ["300", "Remove", "100", "Pay now", "300", "Help"]);
  await control(page, "Show all 100, on 100 screens").click();
  assert.match(await totals(page), /^100 controls on 100 screens/);
  assert.deepEqual(problems, []);
});

for (const [name, options] of Object.entries({ light: {}, dark: { colorScheme: "dark" }, narrow: NARROW })) {
  test(`axe finds nothing in any view: ${name}`, async () => {
    const { page } = await withFeed().report(browser, "feeds.policy feed.json screens/delete-dialog.xml missing.xml --locale en", options);
    await page.evaluate(axe.source);
    for (const keys of [[], ["n"], ["n", "a"], ["e"], ["Escape", "Escape", "v"]]) {
      for (const key of keys) await page.keyboard.press(key);
      const { violations } = await page.evaluate(() => window.axe.run());
      assert.deepEqual(violations.map(({ id, nodes }) => [id, keys, nodes[0].html, nodes[0].failureSummary]), []);
    }
  });
}
