-- A writer's morning in Neovim, set up as docs/editors.md says. PARLOUR names the program.
local manual = table.concat(vim.fn.readfile("docs/editors.md"), "\n")
vim.env.PATH = vim.fs.dirname(vim.env.PARLOUR) .. ":" .. vim.env.PATH
vim.cmd("filetype on")
assert(load(manual:match("```lua\n(.-)```")))()

local folder = vim.fn.tempname() .. "/Zoë's world"
vim.fn.mkdir(folder .. "/scenes", "p")
vim.fn.writefile({ "world\r", "score trust from 0 to 100\r", "character Ann\r", "character Bo\r" }, folder .. "/cast.parlour")
vim.fn.writefile({
  "exchange greet(x, y)",
  "  when x is Ann, trust(y, x) < 3",
  "  x prefers +9",
  "  accepted",
  '    x: "😀 Hello, {y}{if trsut(y, x) > 90: , my dear}."',
  "    trust(y,x) += 1",
  'test "greeting helps"',
  "  play greet(Ann, Bo)",
  "  expect trust(Bo, Ann) = 2",
}, folder .. "/scenes/greet.parlour")

local function same(found, wanted)
  assert(vim.deep_equal(found, wanted), ("found %s, and wanted %s"):format(vim.inspect(found), vim.inspect(wanted)))
end
local function await(what, holds)
  assert(vim.wait(60000, holds, 20), "waited in vain for " .. what)
end
local function line(number)
  return vim.fn.getline(number)
end
local function ask(method, row, word)
  vim.api.nvim_win_set_cursor(0, { row, line(row):find(word, 1, true) - 1 })
  local replies = vim.lsp.buf_request_sync(0, "textDocument/" .. method, vim.lsp.util.make_position_params(0, "utf-16"), 60000)
  return select(2, next(replies)).result
end

local messages = {}
vim.lsp.handlers["window/showMessage"] = function(_, params) table.insert(messages, params.message) end
vim.ui.select = function(choices, options, pick)
  table.insert(messages, options.prompt)
  pick(choices[1], 1)
end

vim.cmd.edit(vim.fn.fnameescape(folder .. "/scenes/greet.parlour"))
await("the slip to be found", function() return #vim.diagnostic.get(0) == 1 end)
local slip = vim.diagnostic.get(0)[1]
same(line(slip.lnum + 1):sub(slip.col + 1, slip.end_col), "trsut")

vim.api.nvim_win_set_cursor(0, { 5, slip.col })
vim.lsp.buf.code_action()
await("the fix", function() return #vim.diagnostic.get(0) == 0 and line(5):find("if trust") end)

same(vim.fs.basename(ask("definition", 2, "trust")[1].uri), "cast.parlour")
same(#ask("references", 2, "trust"), 5)
same(vim.tbl_map(function(symbol) return symbol.name end, ask("documentSymbol", 1, "greet")), { "exchange greet(x, y)", 'test "greeting helps"' })
same(vim.list_slice(vim.tbl_map(function(item) return item.label end, ask("completion", 5, "y}").items), 1, 4), { "x", "y", "Ann", "Bo" })

await("the counts", function() return #vim.lsp.inlay_hint.get({ bufnr = 0 }) == 2 end)
same(vim.tbl_map(function(hint) return hint.inlay_hint.label end, vim.lsp.inlay_hint.get({ bufnr = 0 })), { "counted 3 times", "played 3 times" })
assert(ask("hover", 5, "Hello").contents.value:find("**Ann:** 😀 Hello, Bo.", 1, true))
await("colours", function()
  local tokens = vim.lsp.semantic_tokens.get_at_pos(0, 1, 18)
  return tokens and tokens[1] and tokens[1].type == "function"
end)

vim.api.nvim_win_set_cursor(0, { 8, 3 })
vim.lsp.buf.code_action()
await("the test to fail", function() return #vim.diagnostic.get(0) == 1 end)
same(vim.diagnostic.get(0)[1].lnum, 8)
vim.fn.setline(9, "  expect trust(Bo, Ann) = 1")
await("the failure to go", function() return #vim.diagnostic.get(0) == 0 end)
vim.lsp.buf.code_action()
await("the test to pass", function() return messages[#messages] == "“greeting helps” passed." end)

vim.lsp.buf.format()
same(line(6), "    trust(y, x) += 1")

vim.api.nvim_win_set_cursor(0, { 6, 5 })
vim.lsp.buf.rename("faith")
local cast = vim.fn.bufadd(folder .. "/cast.parlour")
await("the line for old saves", function() return vim.fn.getbufoneline(cast, 5) == "renamed fact trust to faith" end)
vim.cmd("silent wall")
same(vim.fn.readfile(folder .. "/cast.parlour", "b")[2], "score faith from 0 to 100\r")
assert(vim.fn.system({ "parlour", "test", folder }):find("1 passed"))
print("Neovim's journey is done.\n")
