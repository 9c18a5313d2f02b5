//! Text FBX: `Name: value, value { records }`, with arrays as `Name: *3 { a: 1,2,3 }`.

use super::tree::{DEEPEST, Record, Value};
use crate::Outcome;
use crate::job::Job;

#[derive(Clone, Copy, PartialEq)]
enum Token<'a> {
    Name(&'a str),
    Quoted(&'a str),
    Word(&'a str),
    Open,
    Close,
    End,
}

struct Reader<'a> {
    rest: &'a str,
    token: Token<'a>,
}

pub(super) fn read(job: &mut Job<'_>, text: &str) -> Outcome<Record> {
    let mut reader = Reader { rest: text, token: Token::End };
    let children = reader.advance().and_then(|()| reader.records(job, 0)).map_err(|cause| {
        format!("line {}: {cause}", text[..text.len() - reader.rest.len()].matches('\n').count() + 1)
    })?;
    Ok(Record { children, ..Record::default() })
}

fn number(word: &str) -> Option<Value> {
    word.parse().map(Value::Integer).ok().or_else(|| word.parse().map(Value::Real).ok())
}

impl<'a> Reader<'a> {
    fn advance(&mut self) -> Outcome<()> {
        let is_gap = |it: char| it.is_whitespace() || it == ',';
        self.rest = self.rest.trim_start_matches(is_gap);
        while self.rest.starts_with(';') {
            self.rest =
                self.rest.trim_start_matches(|it| it != '\n' && it != '\r').trim_start_matches(is_gap);
        }
        (self.token, self.rest) = match self.rest.chars().next() {
            None => (Token::End, self.rest),
            Some('{') => (Token::Open, &self.rest[1..]),
            Some('}') => (Token::Close, &self.rest[1..]),
            Some('"') => {
                let (text, rest) = self.rest[1..].split_once('"').ok_or("it is cut off within a text")?;
                (Token::Quoted(text), rest)
            }
            Some(_) => {
                let (word, rest) = self.rest.split_at(
                    self.rest.find(|it| is_gap(it) || "{}\":;".contains(it)).unwrap_or(self.rest.len()),
                );
                rest.strip_prefix(':').map_or((Token::Word(word), rest), |rest| (Token::Name(word), rest))
            }
        };
        Ok(())
    }

    fn records(&mut self, job: &mut Job<'_>, depth: usize) -> Outcome<Vec<Record>> {
        let mut records = Vec::new();
        loop {
            match self.token {
                _ if depth > DEEPEST => return Err(format!("its records are over {DEEPEST} deep")),
                Token::Name(name) => records.push(self.record(job, name, depth)?),
                Token::End if depth == 0 => return Ok(records),
                Token::Close if depth > 0 => return self.advance().map(|()| records),
                Token::End => return Err("it is cut off: a `{` is never closed".to_owned()),
                _ if depth > 0 && self.rest.is_empty() => return Err("it is cut off".to_owned()),
                _ => return Err("this is not FBX, in which a name and a colon come here".to_owned()),
            }
        }
    }

    fn record(&mut self, job: &mut Job<'_>, name: &str, depth: usize) -> Outcome<Record> {
        let mut record = Record { name: name.to_owned(), ..Record::default() };
        job.spend(2, size_of::<Record>())?;
        loop {
            self.advance()?;
            job.spend(2, size_of::<Value>())?;
            match self.token {
                Token::Word(word) if word.starts_with('*') => {
                    record.values.push(self.array(job, word)?);
                    return Ok(record);
                }
                Token::Word(word) => {
                    record.values.push(number(word).unwrap_or_else(|| Value::Bytes(word.into())))
                }
                Token::Quoted(text) => record.values.push(Value::Bytes(text.replace("&quot;", "\"").into())),
                Token::Open => {
                    self.advance()?;
                    record.children = self.records(job, depth + 1)?;
                    break;
                }
                Token::Name(_) | Token::Close | Token::End => break,
            }
        }
        if name == "Content" {
            let pieces = (0..record.values.len()).filter_map(|place| base64(record.bytes(place)));
            record.values = vec![Value::Bytes(pieces.flatten().collect())];
        }
        Ok(record)
    }

    fn array(&mut self, job: &mut Job<'_>, length: &str) -> Outcome<Value> {
        let (mut integers, mut reals) = (Some(Vec::new()), Vec::new());
        loop {
            self.advance()?;
            match self.token {
                Token::Open | Token::Name("a") if reals.is_empty() => {}
                Token::Word(word) => {
                    job.spend(1, 24)?;
                    // Windows writes what is no number as `-1.#IND`.
                    let real = word.parse().ok().or(word.contains('#').then_some(f32::NAN));
                    reals.push(real.ok_or_else(|| format!("`{word:.40}` is not a number"))?);
                    match (&mut integers, word.parse()) {
                        (Some(integers), Ok(integer)) => integers.push(integer),
                        _ => integers = None,
                    }
                }
                Token::Close if length[1..].parse() == Ok(reals.len()) => break,
                Token::End => return Err("it is cut off within an array".to_owned()),
                _ => return Err(format!("an array of {:.20} numbers has {}", &length[1..], reals.len())),
            }
        }
        self.advance()?;
        Ok(integers.map_or(Value::Reals(reals), Value::Integers))
    }
}

fn base64(text: &[u8]) -> Option<Vec<u8>> {
    data_url::forgiving_base64::decode_to_vec(text).ok()
}
