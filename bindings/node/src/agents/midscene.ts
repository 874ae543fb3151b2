// `policyc/midscene`: guards Midscene's Android agent. Whatever it does, it does with the `adb` of its device.

import type { Policy } from "../compiler.js";
import { Gate, type GateOptions } from "../gate.js";
import type { Guard } from "../guard.js";
import { Refused } from "../refused.js";
import type { Action } from "../types.js";
import { QUESTIONS, readAdbCall } from "./adb-calls.js";
import { Calls, fields, orUnknown } from "./calls.js";

/** An `AndroidAgent`. */
export interface Agent {
  interface: { getAdb(): Promise<unknown> };
}

type Method = (...args: unknown[]) => Promise<unknown>;

/** The device's methods that only look, though with pipes, scratch files and a helper that they push. */
const LOOKS = [
  "ensureYadb",
  "getDisplayDensity",
  "getDisplayOrientation",
  "getPhysicalDisplayId",
  "getScreenSize",
  "getTimestamp",
  "screenshotBase64",
] as const;

interface Device extends Record<(typeof LOOKS)[number], Method> {
  options?: { displayId?: number };
  getAdb(): Promise<Adb>;
  adjustCoordinates(x: number, y: number): Promise<{ x: number; y: number }>;
  mouseDoubleClick(x: number, y: number): Promise<void>;
}

interface Adb {
  adbExec(command: string[]): Promise<string>;
}

const DUMP_ATTEMPTS = 3;
const guarded = new WeakSet<Device>();

/**
 * Guards the agent's device in place, and returns the agent. `agent.gate` is its gate.
 *
 * Within `aiAct` the model reads a refusal and plans again. Other calls reject, with `Refused` among the error's causes.
 */
export function guard<Given extends Agent>(
  agent: Given,
  policy: Policy | Guard,
  options: Omit<GateOptions, "capture"> = {},
): Given & { gate: Gate } {
  const device = deviceOf(agent);
  const getAdb = device.getAdb.bind(device);
  const gate = new Gate(policy, { ...options, capture: async () => dump(await getAdb()) });
  const calls = new Calls(gate);
  // The dump is of the default display, and keys go to the one that was touched last.
  const onDisplay = (action: Action): Action => ({ display: device.options?.displayId, ...action });

  const checked = (method: string, send: Method): Method => {
    return async (...args) => {
      const actions = await orUnknown("an adb call that the guard does not know", () =>
        readAdbCall(calls, method, args),
      );
      if (actions.length === 0) return send(...args);
      return gate.pass(actions.map(onDisplay), () => send(...args)).catch(withoutStack);
    };
  };
  device.getAdb = async () =>
    new Proxy(await getAdb(), {
      get(adb, name) {
        const member: unknown = Reflect.get(adb, name);
        if (typeof member !== "function" || typeof name !== "string" || QUESTIONS.has(name)) return member;
        return checked(name, member.bind(adb) as Method);
      },
    });

  for (const name of LOOKS) {
    const look = device[name].bind(device);
    device[name] = (...args) => gate.unchecked(() => look(...args));
  }

  // A capture between its two taps would make them single ones.
  const doubleClick = device.mouseDoubleClick.bind(device);
  device.mouseDoubleClick = async (x, y) => {
    const tap = onDisplay({ event: "tap", ...(await device.adjustCoordinates(x, y)) });
    await gate.allow(tap, () => doubleClick(x, y)).catch(withoutStack);
  };

  guarded.add(device);
  return Object.defineProperty(agent, "gate", { value: gate }) as Given & { gate: Gate };
}

function deviceOf(agent: Agent): Device {
  const members = fields(fields(agent).interface);
  const needed = [...LOOKS, "getAdb", "adjustCoordinates", "mouseDoubleClick"];
  if (!needed.every((name) => typeof members[name] === "function")) {
    throw new TypeError("this is no `AndroidAgent` of a version that the guard knows; see its peer dependencies");
  }
  const device = members as unknown as Device;
  if (guarded.has(device)) throw new TypeError("this agent's device is guarded already");
  return device;
}

/** `uiautomator` fails now and then on a screen that is moving, so it is tried again. */
async function dump(adb: Adb): Promise<string> {
  for (let attempt = 1; ; attempt++) {
    const output = await adb.adbExec(["exec-out", "uiautomator", "dump", "/dev/tty"]);
    if (output.includes("<hierarchy") || attempt === DUMP_ATTEMPTS) return output;
  }
}

/** Midscene would show the model the stack after the message. */
function withoutStack(error: unknown): never {
  if (error instanceof Refused) error.stack = "";
  throw error;
}
