//! Tests of games that are written inline.

mod allocation;
mod behaviours;
mod bodies;
mod controls;
mod data;
mod debugger;
mod drafts;
mod entities;
mod expected_events;
mod finding;
mod fixture;
mod formulas;
mod level_changes;
mod levels;
mod pace;
mod problems;
mod rules;
mod state;
mod tweens;
mod twins;
mod watchdog;
