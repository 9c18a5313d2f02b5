//! The list of cases.

use crate::ecs::EcsWork;
use crate::physics::PhysicsWork;

pub(crate) const CASES: &[Case] = {
    use EcsWork::{AddRemove, Get, Iterate, Spawn};
    use PhysicsWork::{HeavyOverlap, Pyramid, PyramidDrift, Rays, TowerSink};
    use Unit::{Millimetres, Milliseconds, Nanoseconds};
    &[
        Case::physics("physics/pile-100", Milliseconds, pile([5, 4, 5], 600, true, 1)),
        Case::physics("physics/pile-1000", Milliseconds, pile([10; 3], 600, true, 1)),
        Case::physics("physics/pile-8000", Milliseconds, pile([20; 3], 200, false, 1)),
        Case::physics("physics/pile-8000-2t", Milliseconds, pile([20; 3], 200, false, 2)),
        Case::physics("physics/pyramid-1240", Milliseconds, Pyramid { layers: 15, steps: 500 }),
        Case::physics("physics/rays-1000", Nanoseconds, Rays { crates: 1000, rays: 100_000 }),
        Case::physics("quality/tower-30", Millimetres, TowerSink { height: 30, steps: 1800 }),
        Case::physics("quality/heavy-100", Millimetres, HeavyOverlap { ratio: 100.0, steps: 600 }),
        Case::physics("quality/pyramid-1240", Millimetres, PyramidDrift { layers: 15, steps: 500 }),
        Case { name: "movers/characters-500", unit: Milliseconds, work: Work::Walk(500) },
        Case { name: "movers/cars-100", unit: Milliseconds, work: Work::Drive(100) },
        Case::ecs("ecs/spawn", Spawn { entities: 10_000 }),
        Case::ecs("ecs/iterate", Iterate { entities: 100_000 }),
        Case::ecs("ecs/add-remove", AddRemove { entities: 10_000 }),
        Case::ecs("ecs/get", Get { entities: 100_000 }),
        Case { name: "vm/fib-30", unit: Milliseconds, work: Work::Fibonacci(30) },
        Case {
            name: "vm/steer-single",
            unit: Nanoseconds,
            work: Work::Steer { entities: 10_000, is_interpreted: true },
        },
        Case {
            name: "vm/steer-batched",
            unit: Nanoseconds,
            work: Work::Steer { entities: 10_000, is_interpreted: false },
        },
    ]
};

const fn pile(size: [usize; 3], steps: usize, settles: bool, threads: usize) -> PhysicsWork {
    PhysicsWork::Pile { size, steps, settles, threads }
}

pub(crate) struct Case {
    pub(crate) name: &'static str,
    pub(crate) unit: Unit,
    pub(crate) work: Work,
}

#[derive(Clone, Copy)]
pub(crate) enum Work {
    Physics(PhysicsWork),
    Walk(usize),
    Drive(usize),
    Ecs(EcsWork),
    Fibonacci(i32),
    /// For engines that interpret one entity at a time, or else for those that do not.
    Steer {
        entities: usize,
        is_interpreted: bool,
    },
}

#[derive(Clone, Copy)]
pub(crate) enum Unit {
    Milliseconds,
    Nanoseconds,
    Millimetres,
}

impl Case {
    const fn physics(name: &'static str, unit: Unit, work: PhysicsWork) -> Self {
        Self { name, unit, work: Work::Physics(work) }
    }

    const fn ecs(name: &'static str, work: EcsWork) -> Self {
        Self { name, unit: Unit::Nanoseconds, work: Work::Ecs(work) }
    }

    /// Whether the seed changes the work, so that several are worth averaging.
    pub(crate) fn is_random(&self) -> bool {
        matches!(
            self.work,
            Work::Physics(PhysicsWork::Pile { .. } | PhysicsWork::Rays { .. })
                | Work::Walk(_)
                | Work::Ecs(EcsWork::Get { .. })
        )
    }

    /// Whether the figure is a time, and so differs between runs.
    pub(crate) fn is_timed(&self) -> bool {
        !matches!(self.unit, Unit::Millimetres)
    }
}

impl Unit {
    /// Writes a figure given in seconds or metres, to three significant digits or more.
    pub(crate) fn show(self, figure: f64) -> String {
        if figure == f64::INFINITY {
            return "never still".to_owned();
        }
        let (value, symbol) = match self {
            Self::Milliseconds => (figure * 1e3, "ms"),
            Self::Nanoseconds => (figure * 1e9, "ns"),
            Self::Millimetres => (figure * 1e3, "mm"),
        };
        let decimals = (2.0 - value.log10().floor()).clamp(0.0, 4.0) as usize;
        format!("{value:.decimals$} {symbol}")
    }
}
