//! The ECS, as its users see it.

mod changes;
mod entities;
mod fixture;
mod hierarchy;
mod model;
mod properties;
mod queries;
mod reflection;
mod snapshots;
mod values;
