// node highlighting.js HELIX_RUNTIME FILE...
// Checks that all three highlighters give the tokens of each formatted policy the kind of colour that they should have.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

const TOKEN = /(?<comment>\/\/.*)|(?<string>"(?:\\.|[^"\\])*"|\/(?:\\.|[^/\\])+\/)|(?<number>\d(?:\w|[.:]\d)*)|\.?\w+/g;
const KEYWORDS = /^(?:on|when|unless|except|and|or|not|has|is|any|if|then|else|needs|block|confirm|stop|expect)$/;
const COLOURS = {
  comment: /comment/i,
  string: /string|escape/i,
  number: /numeric|number/i,
  keyword: /keyword/i,
  name: /function/i,
  plain: /^$/,
};

/** @param {string} path */
const beside = (path) => fileURLToPath(new URL(path, import.meta.url));

/**
 * The tokens of a line whose colour is beyond doubt.
 * @param {string} line
 * @returns {{ text: string, index: number, kind: string }[]}
 */
function expectations(line) {
  const head = /^(?<keywords>(?:export )?[a-z]+)(?: \w+)?/.exec(line);
  return [...line.matchAll(TOKEN)].flatMap(({ 0: text, index, groups }) => {
    const literal = Object.keys(groups).find((kind) => groups[kind]);
    const inHead = head && index < head[0].length && (index < head.groups.keywords.length ? "keyword" : "name");
    const ownName = text.includes("_") && !text.startsWith(".") && text !== "long_press" && "plain";
    const called = line[index + text.length] === "(" && !text.startsWith(".") && "name";
    const kind = literal || inHead || called || (KEYWORDS.test(text) && "keyword") || ownName;
    return kind ? [{ text, index, kind }] : [];
  });
}

/**
 * The scopes of every byte, line by line.
 * @param {import("vscode-textmate").IGrammar} grammar
 * @param {string[]} lines
 * @returns {string[][]}
 */
function scopes(grammar, lines) {
  let state = textmate.INITIAL;
  return lines.map((line) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    state = ruleStack;
    return tokens.flatMap((token) =>
      Array(Buffer.byteLength(line.slice(token.startIndex, token.endIndex))).fill(token.scopes.slice(1).join(" ")),
    );
  });
}

await oniguruma.loadWASM(readFileSync(beside("node_modules/vscode-oniguruma/release/onig.wasm")));
const loadGrammar = async () => JSON.parse(readFileSync(beside("../vscode/syntaxes/policy.tmLanguage.json"), "utf8"));
const grammar = await new textmate.Registry({ onigLib: Promise.resolve(oniguruma), loadGrammar }).loadGrammar("source.policy");

const [runtime, ...files] = process.argv.slice(2);
const options = { maxBuffer: 1 << 28, encoding: "utf8" };
const others = JSON.parse(execFileSync("nvim", ["--clean", "-n", "-l", beside("colours.lua"), runtime, ...files], options));

let [checked, wrong] = [0, 0];
for (const file of files) {
  const lines = readFileSync(file, "utf8").split("\n");
  for (const [editor, rows] of Object.entries({ vscode: scopes(grammar, lines), ...others[file] })) {
    for (const [row, line] of lines.entries()) {
      for (const { text, index, kind } of expectations(line)) {
        const start = Buffer.byteLength(line.slice(0, index));
        const found = Array.from({ length: Buffer.byteLength(text) }, (_, offset) => rows[row][start + offset] ?? "nothing");
        const odd = found.find((colour) => !COLOURS[kind].test(colour));
        checked += 1;
        if (odd !== undefined) {
          wrong += 1;
          console.error(`${file}:${row + 1}: ${editor} shows ${text} as "${odd}", not as ${kind}`);
        }
      }
    }
  }
}
console.log(`${checked} tokens checked in ${files.length} files and 3 editors, ${wrong} wrong`);
process.exitCode = checked > 0 && wrong === 0 ? 0 : 1;
