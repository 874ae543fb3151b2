// `policyc/runtime` under Node: guards from bundles, without the compiler and the gate.

import { runtimeModule } from "./modules.js";

export * from "./common.js";
export { Guard } from "./runtime-guard.js";

/** Loads the evaluator. Only a browser needs this, and only there does `source` say where `runtime.wasm` is. */
export const init: (source?: string | URL | Uint8Array) => Promise<void> = async () => {
  await Promise.resolve(runtimeModule());
};
