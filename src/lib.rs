//! The `wirework` command line.
