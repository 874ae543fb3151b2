import js from "@eslint/js";
import typescript from "typescript-eslint";

const globals = "Buffer console fetch performance process setImmediate URL WebAssembly".split(" ");

export default [
  { ignores: ["dist"] },
  js.configs.recommended,
  ...typescript.configs.recommendedTypeChecked.map((config) => ({ ...config, files: ["src/**/*.ts"] })),
  {
    files: ["src/**/*.ts"],
    languageOptions: { parserOptions: { project: ["tsconfig.json", "tsconfig.browser.json"] } },
  },
  { files: ["**/*.mjs"], languageOptions: { globals: Object.fromEntries(globals.map((name) => [name, "readonly"])) } },
];
