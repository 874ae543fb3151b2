// What every entry of the package exports.

export { Bundle, type BundleOptions, type RuleInfo, type ValueInfo } from "./bundle.js";
export { partial } from "./dump.js";
export { BundleError, PolicyError, ScreenError, SettingError, StateError } from "./errors.js";
export { type CheckOptions, goesAhead, type GuardOptions, type Moment, type RecordOptions } from "./runtime-guard.js";
export type * from "./types.js";
