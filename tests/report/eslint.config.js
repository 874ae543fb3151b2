import js from "@eslint/js";
import globals from "globals";

const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
  js.configs.recommended,
  {
    files: ["src/run/report/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-restricted-properties": ["error", ...markup.map((property) => ({ property, message: "Screen text is untrusted." }))],
    },
  },
  { files: ["tests/report/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
