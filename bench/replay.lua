-- A wrk script that cycles through the request bodies in a file, and prints a summary as JSON.
-- The file has one body on each line, and its path is the argument after "--". With a second
-- argument, each request has a different value in the header of that name.
local requests, request_index = {}, 0

function init(args)
  wrk.headers["Content-Type"] = "application/json"
  for body in io.lines(args[1]) do
    if args[2] then
      wrk.headers[args[2]] = string.format("%032x", #requests)
    end
    requests[#requests + 1] = wrk.format("POST", nil, nil, body)
  end
end

function request()
  request_index = request_index % #requests + 1
  return requests[request_index]
end

function done(summary)
  local errors = summary.errors
  io.write(string.format('{"requests_per_second": %f, "error_count": %d}\n',
    summary.requests / summary.duration * 1e6,
    errors.connect + errors.read + errors.write + errors.status + errors.timeout))
end
