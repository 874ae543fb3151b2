import type { Diagnostic } from "./types.js";

/** The base of this package's errors. An argument of the wrong form is a plain `TypeError`. */
export class PolicyError extends Error {
  override name = "PolicyError";
}

/** A bundle is damaged, too new or not trusted. */
export class BundleError extends PolicyError {
  override name = "BundleError";
}

/** A dump is unreadable. */
export class ScreenError extends PolicyError {
  override name = "ScreenError";
}

/** A setting or an input does not take a value. */
export class SettingError extends PolicyError {
  override name = "SettingError";
}

/** A saved state cannot be restored. */
export class StateError extends PolicyError {
  override name = "StateError";
}

/** A policy has errors. The message shows them as the command does. */
export class CompileError extends PolicyError {
  override name = "CompileError";

  constructor(readonly diagnostics: Diagnostic[]) {
    super(
      diagnostics
        .map(({ rendered }) => rendered)
        .join("")
        .trimEnd(),
    );
  }
}
