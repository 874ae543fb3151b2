// Appium's commands and `mobile:` scripts as actions, as its UiAutomator2 driver carries them out.

import type { Action, Direction, Point, Screen, ScreenNode } from "../types.js";
import {
  capability,
  type Command,
  type Driver,
  middle,
  type Rectangle,
  rectangleOf,
  scriptName,
  sequence,
  type Session,
} from "./appium.js";
import { asCommand, at, type Calls, fields, list, number, point, text, words } from "./calls.js";
import { mayScroll, searchesOf } from "./ui-scrollable.js";

type Options = Command["options"];

const QUESTION_SCRIPTS = words(`
  batteryInfo deviceInfo getActionHistory getAppStrings getChromeCapabilities getClipboard getConnectivity getContexts
  getCurrentActivity getCurrentPackage getDeclaredOrientation getDeviceTime getDisplayDensity getGeolocation
  getNotifications getPerformanceData getPerformanceDataTypes getPermissions getSystemBars getUiMode isAppInstalled
  isBiometricEnrolled isGpsEnabled isKeyboardShown isLocked isMediaProjectionRecordingRunning listApps listDisplays
  listSms listWindows queryAppState resetAccessibilityCache screenshots startLogsBroadcast
  startMediaProjectionRecording stopLogsBroadcast stopMediaProjectionRecording stopScreenStreaming viewportElementRect
  viewportRect viewportScreenshot`);

const UIAUTOMATOR = "-android uiautomator";
const DISPLAY = "currentDisplayId";
const TOWARDS: Record<Direction, Point> = { up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] };
// UiScrollable keeps this share of a list clear at either end.
const DEAD_ZONE = 0.1;

export class UiAutomator2 implements Driver {
  /** The server's setting for the display that its touches go to. The page source does not follow it. */
  #display: unknown;

  constructor(
    private readonly session: Session,
    private readonly calls: Calls,
    capabilities: object,
  ) {
    this.#display =
      capability(capabilities, `settings[${DISPLAY}]`) ?? fields(capability(capabilities, "settings"))[DISPLAY] ?? 0;
  }

  /** A look-up can be made to scroll, and a recording to be uploaded. */
  onlyLooks(command: Command): boolean {
    const { using, value, remotePath } = command.options;
    if (command.name === "find") return using !== UIAUTOMATOR || !mayScroll(String(value));
    return QUESTION_SCRIPTS.has(scriptName(command) ?? "") && remotePath === undefined;
  }

  async read(command: Command, screen: Screen | null): Promise<Action[] | undefined> {
    const [reader, script] = [new Reader(this.session, this.calls, screen?.nodes ?? []), scriptName(command)];
    const options = { elementId: command.options.element, ...command.options };
    const actions = await (script === undefined
      ? reader.command(command.name, options)
      : ((await reader.gesture(script, options)) ?? reader.script(script, options)));
    // A driver may heed a call's `displayId`, or drop it. The setting is reset with -1.
    const given = [this.#display, command.options.displayId ?? this.#display];
    const displays = [...new Set(given.map((display) => Math.max(0, number(Number(display)))))];
    return actions?.flatMap((action) => displays.map((display) => (display === 0 ? action : { ...action, display })));
  }

  accepted({ name, options }: Command): void {
    if (name === "updateSettings") this.#display = fields(options.settings)[DISPLAY] ?? this.#display;
  }
}

/** Reads commands on one screen. */
class Reader {
  constructor(
    private readonly session: Session,
    private readonly calls: Calls,
    private readonly nodes: ScreenNode[],
  ) {}

  async command(name: string, options: Options): Promise<Action[] | undefined> {
    switch (name) {
      case "elementClick":
        return this.#click(await this.#element(options));
      case "elementSendKeys":
        return this.calls.typing(text(options.text), middle(await this.#element(options)));
      case "elementClear":
        return this.calls.typing("", middle(await this.#element(options)));
      case "performActions":
        return sequence(this.session, this.calls, options.actions);
      case "back":
        return [{ event: "back" }];
      case "navigateTo":
        return [{ event: "open", argument: text(options.url) }];
      case "setOrientation":
        return [{ event: "key", argument: "ROTATE" }];
      case "find":
        return this.#find(text(options.value));
    }
    return undefined;
  }

  async gesture(name: string, options: Options): Promise<Action[] | undefined> {
    switch (name) {
      case "clickGesture":
      case "doubleClickGesture":
        return [at("tap", await this.#point(options, options.x, options.y))];
      case "longClickGesture":
        return [at("long_press", await this.#point(options, options.x, options.y))];
      case "dragGesture":
        return this.calls.drag(
          await this.#point(options, options.startX, options.startY),
          point(options.endX, options.endY),
        );
      case "swipeGesture":
        return [swipe(await this.#area(options), options, 1)];
      case "scrollGesture":
      case "flingGesture": {
        const area = await this.#area(options);
        return [swipe(area, options, -1), scroll(area, directionOf(options))];
      }
      case "scroll":
      case "scrollBackTo": {
        const areas = options.elementId ? [await this.#element(options)] : this.#scrollableAreas();
        // The server takes the axis from the kind of list.
        const actions = areas.flatMap((area) => search(area, true, true));
        return actions.length > 0 ? actions : [{ event: "scroll", direction: "down" }];
      }
      case "pinchOpenGesture":
      case "pinchCloseGesture": {
        const centre = middle(await this.#area(options));
        return [at("tap", centre), at("swipe", centre)];
      }
    }
    return undefined;
  }

  async script(name: string, options: Options): Promise<Action[] | undefined> {
    switch (name) {
      case "type":
        return this.calls.typing(text(options.text));
      case "replaceElementValue":
        return this.calls.typing(text(options.text), middle(await this.#element(options)));
      case "setClipboard":
        return [{ event: "type", text: Buffer.from(text(options.content), "base64").toString() }];
      case "performEditorAction":
        return [{ event: "submit" }];
      case "pressKey":
        return this.calls.key(Math.trunc(number(Number(options.keycode))), Boolean(options.metastate));
      case "hideKeyboard":
        return [{ event: "key", argument: "HIDE_KEYBOARD" }];
      case "openNotifications":
        return [{ event: "key", argument: "NOTIFICATION" }];
      case "lock":
        return [{ event: "key", argument: "SLEEP" }];
      case "activateApp":
        return [{ event: "launch", argument: appOf(options) }];
      case "backgroundApp":
        return [{ event: "home" }];
      case "deepLink":
        return [{ event: "open", argument: text(options.url) }];
      case "changePermissions":
        if ((options.action ?? "grant") !== "grant") return undefined;
        return list(options.permissions).map((permission) => ({ event: "grant", argument: text(permission) }));
      case "shell":
        // adb joins the words with spaces, and the device's shell splits them again.
        return this.calls.shell([text(options.command), ...list(options.args ?? []).map(String)].join(" "));
      case "installApp":
        return asCommand("pm install", options.appPath ?? options.app);
      case "installMultipleApks":
        return asCommand("pm install", ...list(options.apks));
      case "terminateApp":
        return asCommand("am force-stop", appOf(options));
      case "removeApp":
        return asCommand("pm uninstall", appOf(options));
      case "clearApp":
        return asCommand("pm clear", appOf(options));
      case "pushFile":
        return asCommand("push", options.remotePath);
      case "pullFile":
      case "pullFolder":
        return asCommand("pull", options.remotePath);
      case "deleteFile":
        return asCommand("rm", options.remotePath);
    }
    return undefined;
  }

  /** A driver may click the element itself or whatever is drawn over its middle. */
  #click(element: Rectangle): Action[] {
    const bounds = [element.x, element.y, element.x + element.width, element.y + element.height];
    const same = this.#shown("clickable").filter((node) => node.bounds.every((edge, side) => edge === bounds[side]));
    return [...same.map((node): Action => ({ event: "tap", node: node.index })), at("tap", middle(element))];
  }

  async #find(locator: string): Promise<Action[]> {
    const actions: Action[] = [];
    for (const { selector, isHorizontal, isVertical } of searchesOf(locator)) {
      for (const area of await this.#areasOf(selector)) actions.push(...search(area, isHorizontal, isVertical));
    }
    return actions;
  }

  async #areasOf(selector: string): Promise<Rectangle[]> {
    if (/\.\s*scrollable\(\s*(true\s*)?\)/.test(selector)) return this.#scrollableAreas();
    // The gate's own look-up goes unchecked, so it must do nothing but look.
    if (mayScroll(selector)) throw new TypeError("a list within a list's selector");
    const elements = list(await this.session.findElements(UIAUTOMATOR, selector));
    return Promise.all(elements.map((element) => rectangleOf(this.session, element)));
  }

  #scrollableAreas(): Rectangle[] {
    return this.#shown("scrollable").map(({ bounds: [x, y, right, bottom] }) => ({
      x,
      y,
      width: right - x,
      height: bottom - y,
    }));
  }

  #shown(flag: string): ScreenNode[] {
    return this.nodes.filter((node) => node.onScreen && node.flags.includes(flag));
  }

  #element(options: Options): Promise<Rectangle> {
    return rectangleOf(this.session, options.elementId);
  }

  /** Coordinates count from the top left corner of the element, if one is given. */
  async #point(options: Options, x: unknown, y: unknown): Promise<Point> {
    if (!options.elementId) return point(x, y);
    const element = await this.#element(options);
    // The driver drops an offset unless both of its parts are numbers.
    return typeof x === "number" && typeof y === "number" ? point(element.x + x, element.y + y) : middle(element);
  }

  async #area(options: Options): Promise<Rectangle> {
    if (options.elementId) return this.#element(options);
    return {
      x: number(options.left),
      y: number(options.top),
      width: number(options.width),
      height: number(options.height),
    };
  }
}

function appOf(options: Options): string {
  return text(options.appId ?? options.bundleId);
}

function directionOf(options: Options): Direction {
  const direction = text(options.direction).toLowerCase();
  if (Object.hasOwn(TOWARDS, direction)) return direction as Direction;
  throw new TypeError("expected a direction");
}

/** From the middle of one edge, across `percent` of the area. A scroll's finger moves against its direction. */
function swipe(area: Rectangle, options: Options, sign: 1 | -1): Action {
  const [[x, y], [across, down]] = [middle(area), TOWARDS[directionOf(options)]];
  const [width, height] = [sign * across * (area.width - 2), sign * down * (area.height - 2)];
  const share = Math.min(1, number(options.percent ?? 1));
  const [left, top] = point(x - width / 2, y - height / 2);
  return { event: "swipe", x: left, y: top, to: point(left + width * share, top + height * share) };
}

function scroll(area: Rectangle, direction: Direction): Action {
  const [x, y] = middle(area);
  return { event: "scroll", direction, x, y };
}

/** `UiScrollable` goes back to the start of a list and then forward, and swipes whether the area scrolls or not. */
function search(area: Rectangle, isHorizontal: boolean, isVertical: boolean): Action[] {
  const directions: Direction[] = [];
  if (isHorizontal) directions.push("left", "right");
  if (isVertical) directions.push("up", "down");
  return directions.flatMap((direction) => {
    const [[x, y], [across, down]] = [middle(area), TOWARDS[direction]];
    const [halfX, halfY] = [across * area.width * (0.5 - DEAD_ZONE), down * area.height * (0.5 - DEAD_ZONE)];
    const [left, top] = point(x + halfX, y + halfY);
    return [{ event: "swipe", x: left, y: top, to: point(x - halfX, y - halfY) }, scroll(area, direction)];
  });
}
