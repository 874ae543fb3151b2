// `policyc`: the compiler, the guard and the gate.

export * from "./common.js";
export { check, type CheckPolicyOptions, compile, type CompileOptions, type Policy } from "./compiler.js";
export { CompileError } from "./errors.js";
export { type Actions, type AllowOptions, type Answer, type Case, Gate, type GateOptions } from "./gate.js";
export { Guard } from "./guard.js";
export { type Cause, Refused } from "./refused.js";
