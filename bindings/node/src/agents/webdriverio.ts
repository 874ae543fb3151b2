// `policyc/webdriverio`: guards a WebdriverIO session with Appium.

import { AsyncLocalStorage } from "node:async_hooks";

import type { Policy } from "../compiler.js";
import { PolicyError } from "../errors.js";
import { Gate, type GateOptions } from "../gate.js";
import type { Guard } from "../guard.js";
import type { Command, Driver, Session } from "./appium.js";
import { Calls, fields, orUnknown } from "./calls.js";
import { UiAutomator2 } from "./uiautomator2.js";
import { CHECKED, commandOf } from "./webdriverio-commands.js";
import { Xcuitest } from "./xcuitest.js";

/** What `remote` and `attach` give. */
export interface Browser {
  getPageSource(): Promise<string>;
  isAndroid: boolean;
  isIOS: boolean;
}

type Method = (this: unknown, ...args: unknown[]) => unknown;

interface Internals extends Browser, Session {
  isBidi: boolean;
  isMultiremote?: boolean;
  capabilities: object;
  /** Each element is made with a copy of these commands. */
  __propertiesObject__: Record<string, PropertyDescriptor | undefined>;
  on(event: "command", listener: (request: { command: string; method?: string; body: unknown }) => void): void;
}

/** The name of the command that the wrapper is sending. */
const sending = new AsyncLocalStorage<string>();

/** Guards the browser in place and returns it. A refused command rejects with `Refused`; `browser.gate` is its gate. */
export function guard<Given extends Browser>(
  browser: Given,
  policy: Policy | Guard,
  options: Omit<GateOptions, "capture"> = {},
): Given & { gate: Gate } {
  const target = checkedSession(browser);
  const gate = new Gate(policy, { ...options, capture: () => target.getPageSource() });
  const driver: Driver = new (target.isIOS ? Xcuitest : UiAutomator2)(target, new Calls(gate), target.capabilities);
  const needsCheck = (command?: Command): command is Command => command !== undefined && !driver.onlyLooks(command);

  const checked = (name: string, original: Method): Method =>
    async function (...args) {
      const send = () => sending.run(name, () => original.apply(this, args));
      const command = commandOf(name, args);
      if (!needsCheck(command)) return send();
      const what = "an Appium command that the guard does not know";
      const result = await gate.pass((screen) => orUnknown(what, () => driver.read(command, screen)), send);
      driver.accepted?.(command);
      return result;
    };
  for (const name of CHECKED) {
    const [own, forElements] = [fields(target)[name], target.__propertiesObject__[name]];
    if (typeof own !== "function" || forElements === undefined) continue;
    Object.defineProperty(target, name, { value: checked(name, own as Method), configurable: true });
    target.__propertiesObject__[name] = { ...forElements, value: checked(name, forElements.value as Method) };
  }

  // Every request is announced just before it is sent. A listener cannot wait for a check, but it can stop the request.
  target.on("command", ({ command, method, body }) => {
    if (method === undefined || method === "GET" || sending.getStore() === command) return;
    if (options.watchOnly || gate.isOpen || !needsCheck(commandOf(command, Object.values(fields(body))))) return;
    throw new PolicyError(
      CHECKED.includes(command)
        ? `\`${command}\` was not sent, since its element was found before \`guard\` was called; find it again`
        : `\`${command}\` was not sent, since the guard does not know it; send it within \`gate.allow\``,
    );
  });
  return Object.defineProperty(browser, "gate", { value: gate }) as Given & { gate: Gate };
}

function checkedSession(browser: Browser): Internals {
  const target = browser as Internals;
  if (fields(target).isMultiremote) throw new TypeError("guard each browser of a multiremote session on its own");
  if (!fields(target).__propertiesObject__) throw new TypeError("this is no WebdriverIO browser; await `remote` first");
  if ("gate" in target) throw new TypeError("this browser is guarded already");
  if (!target.isAndroid && !target.isIOS)
    throw new TypeError("only an Appium session on Android or iOS can be guarded");
  if (target.isBidi) throw new TypeError("BiDi commands cannot be checked; start the session without `webSocketUrl`");
  return target;
}
