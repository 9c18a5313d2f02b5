//! Wirework's editor.
