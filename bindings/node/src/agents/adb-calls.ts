// The calls that Midscene makes to `appium-adb`, as actions.

import type { Action } from "../types.js";
import { asCommand, at, type Calls, fields, list, point, text, unknown, words } from "./calls.js";

export const QUESTIONS = words("getApiLevel getScreenDensity isSoftKeyboardPresent takeScreenshot");

// Midscene's helper on the device, for what `input` cannot do.
const YADB =
  /^app_process(?: -d \d+)? -Djava\.class\.path=\/data\/local\/tmp\/yadb \/data\/local\/tmp com\.ysbing\.yadb\.Main (.*)$/s;

/** What a call does, if that is known. */
export function readAdbCall(calls: Calls, method: string, [first, second]: unknown[]): Action[] | undefined {
  switch (method) {
    case "shell": {
      if (fields(second).privileged) return undefined;
      const command = list(first).map(String).join(" ");
      return readYadb(YADB.exec(command)?.[1] ?? "") ?? calls.shell(command);
    }
    case "keyevent":
      return calls.key(parseInt(String(first), 10));
    case "inputText":
      return unquoted({ event: "type", text: text(first).replaceAll("%s", " ") }, /[`\\\r\n]/.test(text(first)));
    case "clearTextField":
      return [{ event: "type", text: "" }];
    case "startUri":
      if (second !== undefined) return undefined;
      return unquoted({ event: "open", argument: text(first) }, /[\s;|<>()`$'"\\]/.test(text(first)));
    case "activateApp":
      return unquoted({ event: "launch", argument: text(first) }, !/^[\w.]+$/.test(text(first)));
    case "startApp": {
      const { pkg, activity, ...others } = fields(first);
      if (Object.keys(others).length > 0) return undefined;
      const isPlain = /^[\w.]+\/[\w.]+(\$\w+)?$/.test(`${text(pkg)}/${text(activity)}`);
      return unquoted({ event: "launch", argument: text(pkg) }, !isPlain);
    }
    case "push":
      return asCommand("push", second);
    case "pull":
      return asCommand("pull", first);
  }
  return undefined;
}

/** `appium-adb` puts these arguments into a command with little or no quoting. */
function unquoted(action: Action, hasShellSyntax: boolean): Action[] {
  return hasShellSyntax ? [action, ...unknown("an argument that the device's shell could run as a command")] : [action];
}

function readYadb(request: string): Action[] | undefined {
  if (request === "-keyboardClear") return [{ event: "type", text: "" }];
  const pinch = /^-pinch (\d+) (\d+) \d+ \d+ \d+$/.exec(request);
  if (pinch) {
    const centre = point(Number(pinch[1]), Number(pinch[2]));
    return [at("tap", centre), at("swipe", centre)];
  }
  const parts = /^-keyboard '(.*)'$/s.exec(request)?.[1]?.split("'\\''");
  if (parts === undefined || parts.some((part) => part.includes("'"))) return undefined;
  return [{ event: "type", text: parts.join("'").replaceAll("\\n", "\n") }];
}
