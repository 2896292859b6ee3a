-- Drives Neovim as a user would, and prints what came of each step as JSON.
vim.cmd.edit("web.yaml")
local seen = {}

local function await(what, holds)
  assert(vim.wait(120000, holds, 10), "gave up waiting for " .. what)
end

local function line(number)
  return vim.trim(vim.fn.getline(number))
end

await("diagnostics", function() return #vim.diagnostic.get(0) > 0 end)
local first = vim.diagnostic.get(0)[1]
seen.diagnostic = { first.code, vim.fn.getline(first.lnum + 1):sub(first.col + 1, first.end_col) }

vim.api.nvim_win_set_cursor(0, { first.lnum + 1, first.col })
vim.lsp.buf.code_action({ apply = true })
await("the fix", function() return #vim.diagnostic.get(0) == 0 end)
seen.fixed = line(4)

vim.api.nvim_win_set_cursor(0, { 4, 3 })
vim.lsp.buf.hover()
await("the hover", function() return #vim.api.nvim_list_wins() > 1 end)
local float = vim.api.nvim_list_wins()[2]
seen.hover = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(float), 0, 1, false)[1]
vim.api.nvim_win_close(float, true)

vim.fn.append(8, "      mem")
local client = vim.lsp.get_clients({ bufnr = 0 })[1]
local at = { textDocument = vim.lsp.util.make_text_document_params(), position = { line = 8, character = 9 } }
for _, item in ipairs(client:request_sync("textDocument/completion", at, 120000, vim.api.nvim_get_current_buf()).result) do
  if item.label == "memory" then
    vim.lsp.util.apply_text_edits({ item.textEdit }, vim.api.nvim_get_current_buf(), client.offset_encoding)
  end
end
seen.completed = line(9)
vim.cmd("9delete")

vim.fn.search("secret/\\zsdb")
vim.lsp.buf.definition()
await("the definition", function() return vim.fn.expand("%:t") == "access.yaml" end)
seen.definition = line(".")

await("the server to attach", function() return #vim.lsp.get_clients({ bufnr = 0 }) > 0 end)
vim.lsp.buf.rename("store")
await("the rename", function() return line(2) == "name: store" end)
vim.cmd("silent wall")
io.stdout:write(vim.json.encode(seen))
