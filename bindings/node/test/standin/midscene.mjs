// Midscene's own agent and device, over a stand-in adb and a stand-in model.

import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { checkout, newFolder } from "../support.mjs";
import { serve } from "./server.mjs";

// Keeps `appium-adb` from logging each command.
process.env._TESTING = "1";
process.env.MIDSCENE_RUN_DIR = newFolder();
const { AndroidAgent, AndroidDevice } = await import("@midscene/android");
const { default: sharp } = await import("sharp");

const picture = await sharp({ create: { width: 540, height: 1200, channels: 3, background: "white" } })
  .png()
  .toBuffer();

/** A folder with an `adb` that shows the checkout. */
export function phone() {
  const folder = newFolder();
  const files = { "screen.xml": checkout, "screen.png": picture, sent: "", dumps: "" };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  copyFileSync(new URL("adb", import.meta.url), join(folder, "adb"));
  const lines = (name) => readFileSync(join(folder, name), "utf8").split("\n").slice(0, -1);
  return { adb: join(folder, "adb"), sent: () => lines("sent"), dumps: () => lines("dumps").length };
}

export async function connect(options = {}, model = undefined) {
  const { adb, ...records } = phone();
  const device = new AndroidDevice("standin", { androidAdbPath: adb, minScreenshotBufferSize: 0, ...options });
  await device.connect();
  return { agent: new AndroidAgent(device, { generateReport: false, modelConfig: model?.config }), ...records };
}

/** A model that gives these replies in turn. `prompts` collects the last message of each request. */
export async function planner(replies) {
  const prompts = [];
  const { port, close } = await serve((_method, _url, { messages }) => {
    const content = replies[prompts.push(JSON.stringify(messages.at(-1))) - 1];
    return [200, { choices: [{ message: { role: "assistant", content }, finish_reason: "stop" }] }];
  });
  const config = {
    MIDSCENE_MODEL_BASE_URL: `http://127.0.0.1:${port}/v1`,
    MIDSCENE_MODEL_API_KEY: "none",
    MIDSCENE_MODEL_NAME: "standin",
    MIDSCENE_MODEL_FAMILY: "qwen3-vl",
  };
  return { prompts, config, close };
}
