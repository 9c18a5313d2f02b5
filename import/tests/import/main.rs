//! Tests of importing, on the corpus and on files that are written here.

mod corpus;
mod damage;
mod files;
mod fixture;
mod formats;
mod splats;
