//! The physics world, tested through its public interface against answers worked out by hand.

mod characters;
mod composites;
mod determinism;
mod edits;
mod endurance;
mod events;
mod filters;
mod impacts;
mod joints;
mod jumps;
mod motors;
mod pushes;
mod queries;
mod rays;
mod scene;
mod solids;
mod stacks;
mod surfaces;
mod textbook;
mod vehicles;
