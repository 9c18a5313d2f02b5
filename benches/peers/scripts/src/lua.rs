//! Lua's interpreters. The entities are Lua's own tables, so no time goes on crossing into Rust.

use mlua::{Function, Lua};
use wirework_cases::{Recursion, Steering};

pub const NAME: &str = cfg_select! {
    feature = "luajit" => "luajit (no JIT)",
    feature = "luau" => "luau",
    _ => "lua 5.4",
};

const FIBONACCI: &str = "
local function fib(n)
  if n < 2 then return n end
  return fib(n - 1) + fib(n - 2)
end
return fib";

/// Each gives two functions: one runs a tick, and the other gives the positions. A function is called for each entity.
#[cfg(feature = "luau")]
const STEER: &str = "
local positions, at, dt = ...
local target, entities = vector.create(at[1], at[2], at[3]), {}
for i, p in positions do entities[i] = { p = vector.create(p[1], p[2], p[3]), v = vector.zero } end
local function steer(e)
  local p = e.p
  local v = e.v + vector.normalize(target - p) * 20 * dt
  if vector.magnitude(v) > 5 then v = vector.normalize(v) * 5 end
  e.v = v
  e.p = p + v * dt
end
return function() for i = 1, #entities do steer(entities[i]) end end,
  function() for i, e in entities do positions[i] = { e.p.x, e.p.y, e.p.z } end return positions end";

#[cfg(not(feature = "luau"))]
const STEER: &str = "
local positions, at, dt = ...
local tx, ty, tz, entities, sqrt = at[1], at[2], at[3], {}, math.sqrt
for i, p in ipairs(positions) do entities[i] = { x = p[1], y = p[2], z = p[3], vx = 0.0, vy = 0.0, vz = 0.0 } end
local function steer(e)
  local x, y, z = e.x, e.y, e.z
  local dx, dy, dz = tx - x, ty - y, tz - z
  local push = 20 * dt / sqrt(dx * dx + dy * dy + dz * dz)
  local vx, vy, vz = e.vx + dx * push, e.vy + dy * push, e.vz + dz * push
  local speed = sqrt(vx * vx + vy * vy + vz * vz)
  if speed > 5 then
    local by = 5 / speed
    vx, vy, vz = vx * by, vy * by, vz * by
  end
  e.vx, e.vy, e.vz = vx, vy, vz
  e.x, e.y, e.z = x + vx * dt, y + vy * dt, z + vz * dt
end
return function() for i = 1, #entities do steer(entities[i]) end end,
  function() for i, e in ipairs(entities) do positions[i] = { e.x, e.y, e.z } end return positions end";

/// Luau gets its highest optimisation, and the sandbox that its fast calls of built-in functions need.
fn interpreter() -> Lua {
    let lua = Lua::new();
    #[cfg(feature = "luajit")]
    lua.load("jit.off()").exec().unwrap();
    #[cfg(feature = "luau")]
    {
        lua.set_compiler(mlua::chunk::Compiler::new().set_optimization_level(2));
        lua.sandbox(true).unwrap();
    }
    lua
}

pub struct Fibonacci {
    function: Function,
    _lua: Lua,
}

impl Recursion for Fibonacci {
    fn new() -> Self {
        let lua = interpreter();
        Self { function: lua.load(FIBONACCI).eval().unwrap(), _lua: lua }
    }

    fn fibonacci(&mut self, n: i32) -> i32 {
        self.function.call(n).unwrap()
    }
}

pub struct Steerers {
    tick: Function,
    positions: Function,
    _lua: Lua,
}

impl Steering for Steerers {
    fn new(positions: &[[f32; 3]], target: [f32; 3]) -> Self {
        let lua = interpreter();
        let (tick, positions) = lua.load(STEER).call((positions.to_vec(), target, Self::DT)).unwrap();
        Self { tick, positions, _lua: lua }
    }

    fn tick(&mut self) {
        self.tick.call(()).unwrap()
    }

    fn positions(&mut self) -> Vec<[f32; 3]> {
        self.positions.call(()).unwrap()
    }
}
