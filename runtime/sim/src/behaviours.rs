//! The graphs that every game can use without a file of its own.

/// A graph that is built in. A game's own graph of the same name hides it from other graphs.
#[derive(Clone, Copy, Debug)]
pub struct Behaviour {
    /// What it is attached as: `behaviours/NAME.wire`.
    pub path: &'static str,
    /// The graph.
    pub text: &'static str,
}

macro_rules! built_in {
    ($($name:literal),+) => {
        [$(Behaviour {
            path: concat!("behaviours/", $name, ".wire"),
            text: include_str!(concat!("../behaviours/", $name, ".wire")),
        }),+]
    };
}

pub(crate) fn built_in() -> Vec<Behaviour> {
    built_in!["rotator"].into()
}
