// The package's WebAssembly files under Node, each compiled on first use.

import { readFileSync } from "node:fs";
import { join } from "node:path";

import { provideRuntime } from "./engine.js";

function lazily(name: string): () => WebAssembly.Module {
  let compiled: WebAssembly.Module | undefined;
  return () => (compiled ??= new WebAssembly.Module(readFileSync(join(__dirname, "..", name))));
}

export const fullModule = lazily("policyc.wasm");
export const runtimeModule = lazily("runtime.wasm");

provideRuntime(runtimeModule);
