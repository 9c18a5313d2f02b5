//! The physics world, tested through its public interface against answers worked out by hand.

mod determinism;
mod edits;
mod events;
mod impacts;
mod rays;
mod scene;
mod solids;
mod stacks;
mod textbook;
