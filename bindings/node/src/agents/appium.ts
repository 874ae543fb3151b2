// What the readers of Appium's two drivers share.

import type { Action, Point, Screen } from "../types.js";
import { type Calls, fields, list, point, text } from "./calls.js";

export interface Rectangle {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** The questions that a reader puts to the server. */
export interface Session {
  getElementRect(elementId: string): Promise<Rectangle>;
  findElements(using: string, value: string): Promise<unknown>;
  getAlertText(): Promise<string>;
}

/** A WebDriver command by WebdriverIO's name for it, or a script such as `mobile: tap`, with its named parameters. */
export interface Command {
  name: string;
  options: Record<string, unknown>;
}

/** One of Appium's drivers. */
export interface Driver {
  /** Whether the command needs no check. */
  onlyLooks(command: Command): boolean;
  /** What the command does on this screen, if that is known. */
  read(command: Command, screen: Screen | null): Promise<Action[] | undefined>;
  /** Takes note of a command that the server has accepted. */
  accepted?(command: Command): void;
}

export function scriptName({ name }: Command): string | undefined {
  return /^mobile:\s*(\w+)\s*$/.exec(name)?.[1];
}

export function capability(capabilities: object, name: string): unknown {
  return fields(capabilities)[`appium:${name}`] ?? fields(capabilities)[name];
}

export function middle({ x, y, width, height }: Rectangle): Point {
  return point(x + width / 2, y + height / 2);
}

export function rectangleOf(session: Session, element: unknown): Promise<Rectangle> {
  const reference = fields(element);
  return session.getElementRect(text(reference["element-6066-11e4-a52e-4f735466cecf"] ?? reference.ELEMENT ?? element));
}

/** What the sources of one `actions` command do. */
export async function sequence(session: Session, calls: Calls, sources: unknown): Promise<Action[]> {
  const located = async (step: Record<string, unknown>) => {
    const origin = step.origin ?? "viewport";
    const isNamed = origin === "viewport" || origin === "pointer";
    return { ...step, origin: isNamed ? origin : middle(await rectangleOf(session, origin)) };
  };
  const plain = list(sources)
    .map(fields)
    .map(async ({ type, actions }) => ({ type, actions: await Promise.all(list(actions).map(fields).map(located)) }));
  return calls.sequence(await Promise.all(plain));
}
