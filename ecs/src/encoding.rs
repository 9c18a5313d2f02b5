//! Fields as bytes, the same on every machine, for snapshots and the hash.
//!
//! A plain value is its little-endian words, or one byte for a bool. A text, list or map is a 32-bit length and its
//! contents. A record is a zero byte and its fields: no value is empty, so a list is never longer than its bytes.

#![allow(unsafe_code)]

use std::sync::Arc;

use crate::archetype::Archetype;
use crate::form::Form;
use crate::registry::Place;
use crate::{Bits, ComponentInfo, Type, Value};

/// Appends a field of one row. `place` and `ty` are those of a field that the archetype has.
#[inline(always)]
pub(crate) fn encode_field(archetype: &Archetype, row: usize, place: &Place, ty: &Type, out: &mut Vec<u8>) {
    let field = archetype.field(place, row).filter(|_| row < archetype.len()).expect("the field is there");
    // SAFETY: it is a field of one of the archetype's rows.
    match unsafe { place.form.read_bits(field) } {
        Some(bits) => encode_bits(bits, place.form, out),
        // SAFETY: likewise.
        None => encode_value(&unsafe { place.form.read(field, ty) }, ty, out),
    }
}

/// Replaces a field of one row from the start of `bytes`, or returns `None` if they hold no value of its type.
#[inline]
pub(crate) fn decode_field(
    archetype: &mut Archetype,
    row: usize,
    place: &Place,
    ty: &Type,
    bytes: &mut &[u8],
) -> Option<()> {
    let field = archetype.field(place, row).filter(|_| row < archetype.len())?;
    if place.form.is_counted() {
        let value = decode_value(ty, bytes)?;
        // SAFETY: it is a field of one of the archetype's rows, and the borrow is exclusive.
        unsafe { place.form.write(field, &value) };
        Some(())
    } else {
        let bits = decode_bits(place.form, bytes)?;
        // SAFETY: likewise.
        unsafe { place.form.write_bits(field, bits) }.then_some(())
    }
}

/// Each arm copies a constant length, which takes a move or two and no call.
#[inline(always)]
fn encode_bits(bits: Bits, form: Form, out: &mut Vec<u8>) {
    let [x, y, z, w] = bits.0;
    let bytes = u32::to_le_bytes;
    match form {
        Form::Words1 | Form::Enum(_) => out.extend_from_slice(&bytes(x)),
        Form::Words2 => out.extend_from_slice([bytes(x), bytes(y)].as_flattened()),
        Form::Words3 => out.extend_from_slice([bytes(x), bytes(y), bytes(z)].as_flattened()),
        Form::Words4 => out.extend_from_slice([bytes(x), bytes(y), bytes(z), bytes(w)].as_flattened()),
        Form::Bool => out.push(x as u8),
        Form::Text | Form::Items => unreachable!("a counted field has no bits"),
    }
}

#[inline]
fn decode_bits(form: Form, bytes: &mut &[u8]) -> Option<Bits> {
    let mut bits = Bits::default();
    match bytes.split_off(..form.layout().size())? {
        &[byte] => bits.0[0] = byte.into(),
        words => {
            bits.0.iter_mut().zip(words.as_chunks().0).for_each(|(to, &word)| *to = u32::from_le_bytes(word))
        }
    }
    Some(bits)
}

pub(crate) fn encode_len(len: usize, out: &mut Vec<u8>) {
    out.extend(u32::try_from(len).expect("lengths fit in 32 bits").to_le_bytes());
}

fn decode_len(bytes: &mut &[u8]) -> Option<usize> {
    Some(decode_bits(Form::Words1, bytes)?.0[0] as usize)
}

fn encode_text(text: &str, out: &mut Vec<u8>) {
    encode_len(text.len(), out);
    out.extend_from_slice(text.as_bytes());
}

fn encode_value(value: &Value, ty: &Type, out: &mut Vec<u8>) {
    match (value, ty) {
        (Value::Text(text), _) => encode_text(text, out),
        (Value::List(items), Type::List(ty)) => {
            encode_len(items.len(), out);
            items.iter().for_each(|item| encode_value(item, ty, out));
        }
        (Value::Map(entries), Type::Map(types)) => {
            encode_len(entries.len() / 2, out);
            entries.iter().zip(types.iter().cycle()).for_each(|(value, ty)| encode_value(value, ty, out));
        }
        (Value::Record(values), Type::Record(record)) => {
            out.push(0);
            values.iter().zip(&record.fields).for_each(|(value, (_, ty))| encode_value(value, ty, out));
        }
        _ => encode_bits(value.to_bits().expect("a field holds a value of its type"), Form::of(ty), out),
    }
}

/// It goes only as deep as `ty`, whatever the bytes.
fn decode_value(ty: &Type, bytes: &mut &[u8]) -> Option<Value> {
    Some(match ty {
        Type::Text | Type::Asset(_) => {
            let len = decode_len(bytes)?;
            Value::Text(str::from_utf8(bytes.split_off(..len)?).ok()?.into())
        }
        Type::List(ty) => {
            let items = (0..decode_len(bytes)?).map(|_| decode_value(ty, bytes));
            Value::List(Arc::new(items.collect::<Option<_>>()?))
        }
        Type::Map(types) => {
            let entries = (0..decode_len(bytes)?)
                .map(|_| Some((decode_value(&types[0], bytes)?, decode_value(&types[1], bytes)?)));
            Value::map(entries.collect::<Option<Vec<_>>>()?)
        }
        Type::Record(record) => {
            *bytes = bytes.strip_prefix(&[0])?;
            let values = record.fields.iter().map(|(_, ty)| decode_value(ty, bytes));
            Value::Record(Arc::new(values.collect::<Option<_>>()?))
        }
        _ => Value::from_bits(ty, decode_bits(Form::of(ty), bytes)?)?,
    })
}

/// A hash of all that gives a component's bytes their meaning: its name, and its fields' names and types.
pub(crate) fn fingerprint(info: &ComponentInfo) -> u64 {
    let mut out = Vec::new();
    encode_text(&info.name, &mut out);
    for field in &info.fields {
        encode_text(&field.name, &mut out);
        encode_type(&field.ty, &mut out);
    }
    xxhash_rust::xxh3::xxh3_64(&out)
}

fn encode_type(ty: &Type, out: &mut Vec<u8>) {
    encode_text(&ty.to_string(), out);
    match ty {
        Type::Enum(ty) => {
            encode_len(ty.variants.len(), out);
            ty.variants.iter().for_each(|variant| encode_text(variant, out));
        }
        Type::List(item) => encode_type(item, out),
        Type::Map(types) => types.iter().for_each(|ty| encode_type(ty, out)),
        Type::Record(record) => {
            encode_len(record.fields.len(), out);
            for (name, ty) in &record.fields {
                encode_text(name, out);
                encode_type(ty, out);
            }
        }
        _ => {}
    }
}
