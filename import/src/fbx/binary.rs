//! Binary FBX, through fbxcel.

use std::io::{Cursor, Read};

use fbxcel::pull_parser::any::AnyParser;
use fbxcel::pull_parser::v7400::{Event, LoadAttribute};
use fbxcel::pull_parser::{Error, Result};

use super::check_version;
use super::tree::{DEEPEST, Record, Value};
use crate::Outcome;
use crate::job::Job;

/// The most items in an array. It is read as it comes, so a length that is only claimed takes no memory.
const LONGEST: usize = 40_000_000;
const VERSION: std::ops::Range<usize> = 23..27;

#[derive(Debug)]
struct Loader;

fn array<T, U>(items: impl Iterator<Item = Result<T>>, length: usize, convert: fn(T) -> U) -> Result<Vec<U>> {
    if length > LONGEST {
        return Err(std::io::Error::other(format!("an array has {length} items")).into());
    }
    items.map(|item| item.map(convert)).collect()
}

macro_rules! load {
    ($($one:ident $ty:ty => $variant:ident),*; $($many:ident $item:ty => $list:ident),*) => {
        $(fn $one(self, value: $ty) -> Result<Value> {
            Ok(Value::$variant(value.into()))
        })*
        $(fn $many(self, items: impl Iterator<Item = Result<$item>>, length: usize) -> Result<Value> {
            array(items, length, |item| item as _).map(Value::$list)
        })*
    };
}

impl LoadAttribute for Loader {
    type Output = Value;

    fn expecting(&self) -> String {
        "any value".to_owned()
    }

    load!(
        load_bool bool => Integer, load_i16 i16 => Integer, load_i32 i32 => Integer, load_i64 i64 => Integer,
        load_f32 f32 => Real, load_f64 f64 => Real;
        load_seq_bool bool => Integers, load_seq_i32 i32 => Integers, load_seq_i64 i64 => Integers,
        load_seq_f32 f32 => Reals, load_seq_f64 f64 => Reals
    );

    fn load_binary(self, mut reader: impl Read, _: u64) -> Result<Value> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes)?;
        Ok(Value::Bytes(bytes))
    }

    fn load_string(self, reader: impl Read, length: u64) -> Result<Value> {
        self.load_binary(reader, length)
    }
}

pub(super) fn read(job: &mut Job<'_>, bytes: &[u8]) -> Outcome<Record> {
    let version = bytes
        .get(VERSION)
        .map(bytemuck::pod_read_unaligned::<u32>)
        .ok_or("it is cut off within its header")?;
    check_version(version.into())?;
    // The parser of plain readers loses its place when it skips the end of a compressed array.
    let parser = AnyParser::from_seekable_reader(Cursor::new(bytes))
        .map_err(|error| format!("its header is damaged: {error}"))?;
    let AnyParser::V7400(mut parser) = parser else {
        return Err(format!("Wirework cannot read FBX {version}"));
    };
    let mut open = vec![Record::default()];
    loop {
        let damaged = |error: Error| {
            let path: Vec<&str> = open[1..].iter().map(|it| it.name.as_str()).collect();
            let is_short = error
                .downcast_ref::<std::io::Error>()
                .is_some_and(|it| it.kind() == std::io::ErrorKind::UnexpectedEof);
            let place = if path.is_empty() { String::new() } else { format!(" in `{:.80}`", path.join("/")) };
            if is_short { format!("it is cut off{place}") } else { format!("it is damaged{place}: {error}") }
        };
        match parser.next_event().map_err(damaged)? {
            Event::StartNode(_) if open.len() > DEEPEST => {
                return Err(format!("its records are over {DEEPEST} deep"));
            }
            Event::StartNode(start) => {
                let mut record = Record { name: start.name().to_owned(), ..Record::default() };
                let mut values = start.attributes();
                job.spend(2, size_of::<Record>())?;
                while let Some(value) = values.load_next(Loader).map_err(damaged)? {
                    let bytes = match &value {
                        Value::Integers(all) => 8 * all.len(),
                        Value::Reals(all) => 4 * all.len(),
                        Value::Bytes(all) => all.len(),
                        Value::Integer(_) | Value::Real(_) => 0,
                    };
                    job.spend(1, bytes + 2 * size_of::<Value>())?;
                    record.values.push(value);
                }
                open.push(record);
            }
            Event::EndNode => {
                let record = open.pop().unwrap_or_default();
                open.last_mut().ok_or("it is damaged: a record ends that never began")?.children.push(record);
            }
            // Tools differ in the footer, which holds nothing of the scene.
            Event::EndFbx(_) => return Ok(open.swap_remove(0)),
        }
    }
}
