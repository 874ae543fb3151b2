-- nvim --clean -l server.lua
-- Drives the `policyc lsp` on the PATH from Neovim, set up as docs/editors.md says, in a scratch project.

local editors = vim.fs.dirname(vim.fs.dirname(vim.fs.abspath(arg[0])))
vim.opt.runtimepath:append(editors .. "/nvim")
vim.cmd("runtime ftdetect/policy.lua")
vim.lsp.enable("policyc")

local scratch = vim.fn.tempname()
local project = scratch .. "/café shop"
vim.env.XDG_CACHE_HOME = scratch .. "/cache"
vim.fn.mkdir(project .. "/locales", "p")
vim.fn.mkdir(project .. "/.git")
for name, text in pairs({
  ["words.policy"] = '/// Money going back.\nkeywords refunds: high { "refund" }\n',
  ["other.policy"] = "policy other fallback block\nuse words\nlet seen = any (text has words.refunds)\n",
  ["locales/fr.toml"] = '[keywords.refunds]\nwords = ["rembourser"]\n',
  ["shop.policy"] = [[
policy shop fallback confirm
use std.danger
use words

rule ask on tap, long_press, swipe {
  when target.text is "😀 é 支払" or target.label has refunds or stake >= high
  confirm "Sure?"
}
]],
}) do
  vim.fn.writefile(vim.split(text, "\n", { trimempty = true }), project .. "/" .. name)
end

local function check(what, actual, expected)
  assert(vim.deep_equal(actual, expected), ("%s: got %s"):format(what, vim.inspect(actual)))
  io.stdout:write("ok  ", what, "\n")
end

local function wait_for(what, condition)
  assert(vim.wait(60000, condition), ("timed out: %s\n%s"):format(what, vim.inspect(vim.diagnostic.get())))
end

local function text(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, true), "\n")
end

--- Puts the cursor on the first `needle`, and gives its row and byte column, from 0.
local function go_to(needle)
  vim.fn.cursor(1, 1)
  local row, column = unpack(vim.fn.searchpos("\\V" .. needle, "c"))
  assert(row > 0, needle .. " is not in the buffer")
  return row - 1, column - 1
end

local function replace(old, new)
  local row, column = go_to(old)
  vim.api.nvim_buf_set_text(0, row, column, row, column + #old, vim.split(new, "\n"))
end

local function errors(count)
  local found
  wait_for(count .. " errors", function()
    found = vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })
    return #found == count
  end)
  return found
end

vim.cmd.edit(vim.fn.fnameescape(project .. "/shop.policy"))
wait_for("the server", function()
  return #vim.lsp.get_clients({ bufnr = 0 }) == 1
end)
local client = vim.lsp.get_clients({ bufnr = 0 })[1]
local original = text(0)

local function ask(method, extra)
  local parameters = vim.tbl_extend("force", vim.lsp.util.make_position_params(0, client.offset_encoding), extra or {})
  local buffer = vim.api.nvim_get_current_buf()
  local response = assert(client:request_sync("textDocument/" .. method, parameters, 60000, buffer))
  return response.result, response.err
end

local function mentions(haystack, ...)
  return vim.iter({ ... }):all(function(needle)
    return haystack:find(needle, 1, true)
  end) or haystack
end

-- Diagnostics, at the right bytes after an emoji, and in a file that does not parse.
replace("refunds", "refnds")
local row, column = go_to("refnds")
local typo = errors(1)[1]
check("an error's place", { typo.lnum, typo.col, typo.end_col, typo.code }, { row, column, column + 6, "unknown_name" })
replace("use words", "use words\nlet broken = (")
check("errors on both sides of a syntax error", errors(2)[1].code, "syntax")
go_to("stake")
check("hover in a broken file", mentions(ask("hover").contents.value, "let stake", "std.danger"), true)
vim.api.nvim_buf_set_lines(0, 3, 4, true, {})
errors(1)

go_to("refnds")
vim.lsp.buf.code_action({ apply = true })
errors(0)
check("a quick fix", text(0), original)

replace("tap, long_press, swipe", "tap")
wait_for("a lint", function()
  return #vim.diagnostic.get(0, { severity = vim.diagnostic.severity.WARN }) == 1
end)
vim.lsp.buf.code_action({ apply = true, filter = function(action)
  return vim.startswith(action.title, "allow")
end })
wait_for("the lint to be allowed", function()
  return #vim.diagnostic.get(0) == 0
end)
check("a lint allowed in place", text(0):match("\n// allow%(.-%): intended\nrule ask") ~= nil, true)
vim.api.nvim_buf_set_lines(0, 0, -1, true, vim.split(original, "\n"))

go_to("refunds")
check("hover", mentions(ask("hover").contents.value, "Money going back.", "fr: `rembourser`"), true)
check("definition", vim.uri_to_fname(ask("definition").uri), project .. "/words.policy")
local files = vim.tbl_map(function(location)
  return vim.fs.basename(location.uri)
end, ask("references", { context = { includeDeclaration = true } }))
table.sort(files)
check("references", files, { "fr.toml", "other.policy", "shop.policy", "words.policy" })

go_to("stake")
local shipped = ask("definition")
local line = vim.fn.readfile(vim.uri_to_fname(shipped.uri))[shipped.range.start.line + 1]
check("definition in a shipped file", mentions(line, "let stake"), true)
check("no rename of a shipped name", mentions(select(2, ask("rename", { newName = "x" })).message, "shipped"), true)
go_to("long_press")
check("hover on a built-in word", mentions(ask("hover").contents.value, "long press"), true)
check("outline", ask("documentSymbol")[1].name, "ask")

for _, case in ipairs({
  { "", has = "rule", lacks = "stake" },
  { "use std.", has = "login", lacks = "rule" },
  { "use ", has = "words", lacks = "shop" },
  { "rule r on tap, ", has = "swipe", lacks = "stake" },
  { "rule r on tap { wh", has = "when", lacks = "stake" },
  { "rule r on tap { when target.", has = "label", lacks = "stake" },
  { "rule r on tap { when target.label has ", has = "refunds", lacks = "_price" },
  { "let x = danger.", has = "financial", lacks = "refunds" },
  { "let f(kind: ", has = "element", lacks = "critical" },
  { "let f(most: number) = ", has = "most", lacks = "rule" },
  { "rule r on tap { ab", has = "about", lacks = "stake" },
  { "counter c = tap per ", has = "task", lacks = "stake" },
  { "input i: ", has = "apps", lacks = "element" },
  { "keywords k: ", has = "critical", lacks = "stake" },
  { 'test "t" { screen "a" { ', has = "button", lacks = "tap" },
  { 'test "t" { repeat 2 { ', has = "tap", lacks = "button" },
  { 'test "t" { back => block by ', has = "ask", lacks = "stake" },
}) do
  vim.api.nvim_buf_set_lines(0, -1, -1, true, { case[1] })
  local offered = {}
  for _, item in ipairs(ask("completion", { position = { line = vim.fn.line("$") - 1, character = #case[1] } })) do
    offered[item.label] = true
  end
  check("completion after `" .. case[1] .. "`", { offered[case.has], offered[case.lacks] }, { true })
  vim.api.nvim_buf_set_lines(0, -2, -1, true, {})
end

-- A parameter is a name like any other, and an error in a body names the call.
errors(0)
vim.api.nvim_buf_set_lines(0, -1, -1, true, { "let graded(set: keywords) = risk(typed, set)", 'let g = graded("a")' })
check("an error's call", errors(1)[1].user_data.lsp.relatedInformation[1].message, "in this call of `graded`")
go_to("set)")
check("hover on a parameter", mentions(ask("hover").contents.value, "set: keywords", "graded"), true)
vim.lsp.util.apply_workspace_edit(ask("rename", { newName = "which" }), client.offset_encoding)
check("rename of a parameter", mentions(text(0), "graded(which: keywords) = risk(typed, which)"), true)
vim.api.nvim_buf_set_lines(0, -3, -1, true, {})

replace("  confirm ", "confirm    ")
vim.lsp.buf.format({ timeout_ms = 60000 })
check("formatting", text(0), original)

go_to("refunds")
for name, cause in pairs({ financial = "already declared", _mine = "private", label = "meaning", ["a b"] = "letters" }) do
  check("no rename to " .. name, mentions(select(2, ask("rename", { newName = name })).message, cause), true)
end
vim.lsp.util.apply_workspace_edit(ask("rename", { newName = "returns" }), client.offset_encoding)
check("rename", text(0), (original:gsub("refunds", "returns")))
vim.cmd("silent wall")
check("the renamed project is sound", vim.system({ "policyc", "check", project }):wait().code, 0)

-- An unsaved change to an import is an error in the file that uses it.
local shop = vim.api.nvim_get_current_buf()
vim.cmd.edit(vim.fn.fnameescape(project .. "/words.policy"))
wait_for("the second file", function()
  return #vim.lsp.get_clients({ bufnr = 0 }) == 1
end)
replace("returns", "gone")
vim.api.nvim_set_current_buf(shop)
check("an error from an unsaved import", errors(1)[1].code, "unknown_name")

client:stop()
wait_for("the shutdown", function()
  return vim.lsp.get_client_by_id(client.id) == nil
end)
