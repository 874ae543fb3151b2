(brackets) @indent
["}" ")" "]"] @outdent
