import js from "@eslint/js";
import globals from "globals";

const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
  js.configs.recommended,
  {
    files: ["src/run/report/page/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-restricted-properties": ["error", ...markup.map((property) => ({ property, message: "Screen text is untrusted." }))],
    },
  },
  { files: ["editors/tests/*.js"], languageOptions: { globals: globals.node } },
  {
    files: ["editors/tree-sitter/grammar.js"],
    languageOptions: {
      sourceType: "commonjs",
      globals: Object.fromEntries("grammar seq choice repeat repeat1 optional token prec field alias".split(" ").map((name) => [name, "readonly"])),
    },
  },
  { files: ["tests/report/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
