//! Tests of games that are written inline.

mod bodies;
mod controls;
mod drafts;
mod fixture;
mod levels;
mod problems;
mod rules;
mod state;
