//! Graphs as boxes and wires.
