//! Wirework's rigid-body solver.
