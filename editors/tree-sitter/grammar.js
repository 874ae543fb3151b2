// A grammar for highlighting and indentation. It knows declarations, brackets and tokens, and leaves validity to the
// language server, so a half-typed line keeps its colours. The language's own grammar is grammar/policy.pest.

const DECLARATIONS = [
  "policy", "use", "keywords", "ids", "apps", "sites", "pattern", "extend", "element", "screen", "let", "counter",
  "timer", "remember", "setting", "input", "set", "rule", "lock", "test",
];

module.exports = grammar({
  name: "policy",
  extras: ($) => [/[ \t\r\uFEFF]/, $.comment],
  word: ($) => $.word,
  rules: {
    file: ($) => seq(repeat(seq(optional($._line), "\n")), optional($._line)),
    _line: ($) => choice($.declaration, repeat1($._part)),
    declaration: ($) => seq(
      optional(alias("export", $.keyword)),
      alias(choice(...DECLARATIONS), $.keyword),
      optional(seq(choice(alias($.word, $.name), $.string), repeat($._part))),
    ),
    _part: ($) => choice($.call, $.word, $.member, $.string, $.regex, $.number, $.operator, ",", ":", $.brackets),
    call: ($) => seq(alias($.word, $.name), alias($._arguments, $.brackets)),
    _arguments: ($) => seq(token.immediate("("), repeat(choice($._part, "\n")), ")"),
    brackets: ($) => choice(...["{}", "()", "[]"].map(([open, close]) => seq(open, repeat(choice($._part, "\n")), close))),
    word: () => /[A-Za-z_]\w*/,
    member: () => /\.[A-Za-z_]\w*/,
    string: () => /"([^"\\\n]|\\.)*"/,
    regex: () => /\/([^/\\\n]|\\.)+\//,
    number: () => /\d(\w|[.:]\d)*( [A-Z]{3})?/,
    operator: () => /=>|[=!<>]=?|[+-]/,
    comment: () => /\/\/.*/,
  },
});
