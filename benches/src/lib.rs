//! Wirework's benchmarks.
