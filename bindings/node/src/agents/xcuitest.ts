// Appium's XCUITest driver. The gate in Rust reads its commands, once each element has been looked up.

import type { Action } from "../types.js";
import { capability, type Command, type Driver, rectangleOf, scriptName, sequence, type Session } from "./appium.js";
import { type Calls, fields, text } from "./calls.js";

const ANSWER_ALERTS = ["autoAcceptAlerts", "autoDismissAlerts", "settings[defaultAlertAction]"];

export class Xcuitest implements Driver {
  constructor(
    private readonly session: Session,
    private readonly calls: Calls,
    capabilities: object,
  ) {
    // With these, the server taps an alert's button by itself, and no command passes the guard.
    for (const name of ANSWER_ALERTS.filter((name) => capability(capabilities, name))) {
      process.emitWarning(`the capability \`${name}\` answers alerts unchecked; leave it out`, "PolicyWarning");
    }
  }

  onlyLooks(command: Command): boolean {
    if (scriptName(command) === undefined) return command.name === "find";
    return this.calls.xcuitestOnlyLooks(command.name, command.options);
  }

  async read(command: Command): Promise<Action[]> {
    const actions = await this.#actionsOf(command);
    return (await this.#mayShowAlert()) ? this.calls.beneathAlert(actions) : actions;
  }

  async #actionsOf({ name, options }: Command): Promise<Action[]> {
    if (name === "performActions") return sequence(this.session, this.calls, options.actions);
    if (name === "navigateTo") return [{ event: "open", argument: text(options.url) }];
    if (name === "setOrientation") return [{ event: "key", argument: "ROTATE" }];
    const located = { ...options };
    for (const key of this.calls.xcuitestElementKeys()) {
      if (options[key]) located[key] = await rectangleOf(this.session, options[key]);
    }
    return this.calls.xcuitest(name, located);
  }

  #mayShowAlert(): Promise<boolean> {
    return this.session.getAlertText().then(
      () => true,
      (error: unknown) => fields(error).name !== "no such alert",
    );
  }
}
