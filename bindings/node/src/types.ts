// Actions are the events of a trace, and answers are the command's JSON, so their names are in snake case.

export type Effect = "allow" | "warn" | "wait" | "confirm" | "block" | "stop";
export type Direction = "up" | "down" | "left" | "right";
export type Point = [x: number, y: number];
export type Bounds = [left: number, top: number, right: number, bottom: number];

/** A point, or the number of a node of the last screen. */
export type Place = { x: number; y: number } | { node: number };
type OptionalPlace = Place | { x?: never; y?: never; node?: never };

/** What the host is about to do. An `unknown` action gets the policy's fallback, and its `argument` names it. */
export type Action = { display?: number } & (
  | ({ event: "tap" | "long_press" } & Place)
  | ({ event: "swipe"; to?: Point } & Place)
  | ({ event: "type"; text: string } & OptionalPlace)
  | ({ event: "submit" } & OptionalPlace)
  | ({ event: "scroll"; direction: Direction } & OptionalPlace)
  | { event: "back" | "home" }
  | { event: "key" | "launch" | "open" | "shell" | "grant" | "say"; argument: string }
  | { event: "unknown"; argument?: string }
);

/** A screen dump in any known format: its text, its bytes or its parsed JSON. */
export type Dump = string | Uint8Array | object;

export interface Money {
  amount: string;
  currency: string;
}

/** A value of a policy. A sum that is not known is `null`. */
export type Value = boolean | number | string | string[] | Money | null;

/** A value for a setting or an input. Text such as `"5m"` and `"19.99 USD"` is read by the setting's type. */
export type Given = boolean | number | string | readonly string[] | ReadonlySet<string> | Money | Date;

export interface Verdict {
  effect: Effect;
  rule: string | null;
  reason: string | null;
  /** Why the guard could not judge, if the effect is the policy's fallback. */
  fallback: string | null;
  fired: string[];
  excused: string[];
  tags: string[];
  wait_ms: number;
  recheck_ms: number | null;
  reviews: { rule: string; question: string; steps: number }[];
  confidence: number;
  target: { node: number; label: string; bounds: Bounds } | null;
  screens: { name: string; kind: string | null; score: number }[];
  evidence: Evidence[];
  about?: { name: string; text: string }[];
  /** The yes to a `confirm`. Keep it out of logs and away from the model. */
  ticket?: string;
  /** From a gate: the question for a person. */
  ask?: string;
  /** From a gate: what to tell the model. */
  advice?: string;
}

export interface Evidence {
  set: string;
  tier: string;
  word: string;
  source: string;
  node?: number;
  locale?: string;
  position?: number;
}

export interface Scan {
  controls: { node: number; point: Point | null; tried: number; dynamic: boolean; verdict: Verdict }[];
  elements: Record<string, number[]>;
  values: Record<string, Value>;
  exhausted: boolean;
}

export interface Status {
  rules: Record<string, number>;
  sources: Record<string, number>;
  counters: Record<string, number>;
  timers: Record<string, number>;
  sums?: Record<string, Money | null>;
  skipped: number;
  screens: number;
  log: LogEntry[];
}

export interface LogEntry {
  at: number;
  event: string | null;
  effect: Effect;
  rule: string | null;
  outcome: "performed" | "skipped" | null;
  label: string | null;
}

export interface Screen {
  app: string;
  partial: boolean;
  nodes: ScreenNode[];
}

export interface ScreenNode {
  index: number;
  parent: number | null;
  bounds: Bounds;
  onScreen: boolean;
  flags: string[];
  text: string;
  description: string;
  hint: string;
  id: string;
  class: string;
  package: string;
  label: string;
}

/** An error or a lint. Lines and columns count from 1. */
export interface Diagnostic {
  severity: "error" | "warning";
  code: string;
  message: string;
  help: string;
  file: string;
  line: number;
  column: number;
  /** As the command prints it. */
  rendered: string;
}
