//! The crate as a game uses it, judged by the samples that it renders.

mod corpus;
mod device;
mod files;
mod joins;
mod levels;
mod maker;
mod pitch;
mod rooms;
mod signal;
mod space;
mod stealing;
