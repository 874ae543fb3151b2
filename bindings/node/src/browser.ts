// `policyc/runtime` in a browser.

import { provideRuntime } from "./engine.js";
import { PolicyError } from "./errors.js";

export * from "./common.js";
export { Guard } from "./runtime-guard.js";

/** Loads the evaluator: `runtime.wasm` from beside this file, or from the given address or bytes. */
export async function init(
  source: string | URL | Uint8Array = new URL("../runtime.wasm", import.meta.url),
): Promise<void> {
  const module = await WebAssembly.compile(ArrayBuffer.isView(source) ? source.slice() : await download(source));
  provideRuntime(() => module);
}

async function download(address: string | URL): Promise<ArrayBuffer> {
  const response = await fetch(address);
  if (response.ok) return response.arrayBuffer();
  throw new PolicyError(
    `${String(address)} answered ${response.status}; give \`init\` the address of \`runtime.wasm\``,
  );
}
