---@type vim.lsp.Config
return {
  cmd = { "policyc", "lsp" },
  filetypes = { "policy" },
  root_markers = { ".git" },
}
