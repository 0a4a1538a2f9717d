-- The load for wrk, on one thread. Arguments: TOOL STATEMENT ROWS TRACK_COUNT CALLS_BEFORE KEY.
-- A call's id decides which rows it asks for, so every reply can be checked for its first and last row.

local tool, statement, rows, starts, call
local headers = { ["Content-Type"] = "application/json", ["Accept"] = "application/json, text/event-stream" }

-- Global, so that done() can fetch them from the thread.
wrong, example = 0, ""

local function first_row(id)
  return 1 + id * 7919 % starts
end

function init(args)
  tool, statement, rows, call = args[1], args[2], tonumber(args[3]), tonumber(args[5])
  starts = tonumber(args[4]) - rows + 1
  if args[6] ~= "" then
    headers["Authorization"] = "Bearer " .. args[6]
  end
end

function request()
  call = call + 1
  local first = first_row(call)
  local sql = statement:gsub(":(%a+)", { first = first, last = first + rows - 1, call = call })
  return wrk.format("POST", nil, headers, string.format(
    '{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"%s","arguments":{"sql":"%s"}}}',
    call, tool, sql))
end

-- Only the ends of a reply are searched, since the load shares its cores with the server.
function response(status, _, body)
  local head, tail = body:sub(1, 1000), body:sub(-1000)
  local id = tonumber(head:match('"id":(%d+)') or tail:match('"id":(%d+)'))
  local right = status == 200 and id
    and head:find("Track " .. first_row(id) .. " ", 1, true)
    and tail:find("Track " .. first_row(id) + rows - 1 .. " ", 1, true)
  if not right then
    wrong, example = wrong + 1, status .. " " .. head
  end
end

local thread

function setup(only_thread)
  thread = only_thread
end

function done(summary, latency)
  local errors = summary.errors
  print(string.format("RESULT %d %d %d %d %s", summary.requests, summary.duration, latency:percentile(99),
    thread:get("wrong") + errors.connect + errors.read + errors.write + errors.timeout, thread:get("example")))
end
