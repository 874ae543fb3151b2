-- nvim --clean -l colours.lua HELIX_RUNTIME FILE...
-- Prints, as JSON, the highlight of every byte of each file: by the Vim syntax file, and by Helix's grammar and queries.

local editors = vim.fs.dirname(vim.fs.dirname(vim.fs.abspath(arg[0])))
vim.opt.runtimepath:append(editors .. "/nvim")
vim.cmd("runtime ftdetect/policy.lua | syntax on")

assert(vim.treesitter.language.add("policy", { path = arg[1] .. "/grammars/policy.so" }))
local highlights = table.concat(vim.fn.readfile(arg[1] .. "/queries/policy/highlights.scm"), "\n")
local query = vim.treesitter.query.parse("policy", highlights)

local function for_each_byte(highlight)
  local rows = {}
  for row, line in ipairs(vim.api.nvim_buf_get_lines(0, 0, -1, true)) do
    rows[row] = {}
    for column = 1, #line do
      rows[row][column] = highlight(row, column)
    end
  end
  return rows
end

local function by_syntax(row, column)
  local group = vim.fn.synID(row, column, true)
  local name = vim.fn.synIDattr(group, "name")
  -- A group that is linked to no colour shows as plain text.
  return vim.fn.synIDtrans(group) == group and "" or name .. " " .. (vim.api.nvim_get_hl(0, { name = name }).link or "")
end

local function by_tree_sitter(file)
  local root = vim.treesitter.get_parser(0, "policy"):parse()[1]:root()
  assert(not root:has_error(), "the tree-sitter grammar cannot parse " .. file)
  local rows = for_each_byte(function()
    return ""
  end)
  for capture, node in query:iter_captures(root, 0) do
    local row, first, _, last = node:range()
    for column = first + 1, last do
      rows[row + 1][column] = query.captures[capture]
    end
  end
  return rows
end

local colours = {}
for index = 2, #arg do
  vim.cmd.edit(vim.fn.fnameescape(arg[index]))
  colours[arg[index]] = { neovim = for_each_byte(by_syntax), helix = by_tree_sitter(arg[index]) }
end
io.stdout:write(vim.json.encode(colours))
