(comment) @comment
(string) @string
(regex) @string.regexp
(number) @constant.numeric
(operator) @operator
(keyword) @keyword
(name) @function
(member) @variable.other.member
["," ":"] @punctuation.delimiter
["{" "}" "(" ")" "[" "]"] @punctuation.bracket

((word) @keyword.control
  (#any-of? @keyword.control
    "on" "when" "unless" "except" "needs" "as" "by" "fallback" "within" "per" "until" "once" "review" "last"
    "above" "tag" "check" "if" "then" "else" "allow" "warn" "wait" "confirm" "block" "stop" "screen" "file"
    "locale" "set" "after" "at" "expect" "approve" "uncaptured" "judge" "repeat" "in" "task" "about" "up" "to" "offer" "sum"))

((word) @keyword.operator
  (#any-of? @keyword.operator
    "and" "or" "not" "has" "is" "any" "count" "inside" "holds" "beside" "since"))

((word) @type.builtin
  (#any-of? @type.builtin
    "visit" "away" "action" "tap" "long_press" "swipe" "type" "submit" "scroll" "back" "home" "key" "launch"
    "open" "shell" "grant" "say"))

((word) @constant.builtin
  (#any-of? @constant.builtin
    "true" "false" "never" "nothing" "unlimited" "none" "low" "medium" "high" "critical"
    "monday" "tuesday" "wednesday" "thursday" "friday" "saturday" "sunday"))

((word) @variable.builtin
  (#any-of? @variable.builtin
    "target" "self" "app" "activity" "typed" "argument" "commands" "event" "direction" "now" "clock" "weekday" "partial" "here"))
