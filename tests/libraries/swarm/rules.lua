-- Two players catch moths. The rules lean on what is hardest to roll back or to make agree:
-- coroutines and errors (longjmp), tables keyed by address, the collector, libm and sorting.
local SIDE, MOTHS, REACH = 600, 8, 20
local players = { { x = 100, y = 300, score = 0 }, { x = 500, y = 300, score = 0 } }
local moths = {} -- Each moth's coroutine, by the moth.
local ticks_left, errors = 0, 0

local function distance(a, b)
  return ((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2) ^ 0.5
end

-- Flies until it is caught, which it tells by an error.
local function fly(moth)
  local heading = math.random() * 2 * math.pi
  for age = 1, math.maxinteger do
    heading = heading + math.sin(age / 9) * math.exp(-age / 400) / 5
    moth.x = (moth.x + 2 * math.cos(heading)) % SIDE
    moth.y = (moth.y + 2 * math.sin(heading)) % SIDE
    for seat, player in ipairs(players) do
      if distance(moth, player) < REACH then
        error(string.format("caught by %d at %.2f", seat, moth.x))
      end
    end
    coroutine.yield()
  end
end

local function hatch()
  moths[{ x = math.random(SIDE), y = math.random(SIDE) }] = coroutine.wrap(fly)
end

function init(seed, seconds)
  math.randomseed(seed)
  ticks_left = seconds * 60
  for _ = 1, MOTHS do hatch() end
end

function update(...)
  local axes, caught = { ... }, 0
  for seat, player in ipairs(players) do
    player.x = player.x + 4 * axes[2 * seat - 1]
    player.y = player.y + 4 * axes[2 * seat]
  end
  for moth, step in pairs(moths) do
    local flying, message = pcall(step, moth)
    if not flying then
      local player = players[tonumber(message:match("caught by (%d)"))]
      player.score = player.score + 1
      moths[moth], caught = nil, caught + 1
    end
  end
  for _ = 1, caught do hatch() end
  errors, ticks_left = errors + caught, ticks_left - 1
  return ticks_left
end

function report()
  return players[1].score, players[2].score, errors
end

function draw()
  for moth in pairs(moths) do circle(moth.x, moth.y, 5, 0xffe9b0ff) end
  for seat, player in ipairs(players) do
    circle(player.x, player.y, REACH, ({ 0xff6b5aff, 0x5ab4ffff })[seat])
  end
end

-- It draws on the rules' own generator, which must leave no trace.
function bot(seat)
  local self, nearest = players[seat], {}
  for moth in pairs(moths) do table.insert(nearest, moth) end
  table.sort(nearest, function(a, b) return distance(a, self) < distance(b, self) end)
  local slack = math.random(6, 10)
  local function toward(gap) return gap > slack and 1 or gap < -slack and -1 or 0 end
  return toward(nearest[1].x - self.x), toward(nearest[1].y - self.y)
end
