//! Wirework's node graphs: model, text form, compiler and VM.
