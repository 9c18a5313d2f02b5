//! Texts. Places in them count characters, from 0.

use wirework_ecs::{List, Text, Type};

use crate::library::{AnyList, Library};
use crate::nodes;
use crate::show::show_into;
use crate::vm::{Host, MAX_TEXT, mistyped, too_long};

pub(super) fn add<H: Host>(library: &mut Library<H>) {
    nodes! { library, "Text", call;
        /// A number as text, with exactly this many digits after the point.
        #[also = "format fixed"]
        Pure decimals(x: f32, places: i32 = 1) -> Text { format!("{x:.*}", places.clamp(0, 9) as usize).into() }
        /// A whole number as text, with zeros in front up to this many digits.
        #[also = "pad zeros"]
        Pure digits(x: i32, least: i32 = 2) -> Text { format!("{x:0width$}", width = least.clamp(0, 20) as usize).into() }
        /// Some seconds as a clock shows them, rounded up: `1:05`.
        #[also = "minutes format_time countdown"]
        Pure clock_text(seconds: f32) -> Text {
            let whole = seconds.ceil() as u32;
            format!("{}:{:02}", whole / 60, whole % 60).into()
        }
        /// Some seconds as a stopwatch shows them, to a tenth: `1:05.3`.
        #[also = "lap_time race_time format_time"]
        Pure stopwatch_text(seconds: f32) -> Text {
            let tenths = (seconds * 10.0).round() as u32;
            format!("{}:{:02}.{}", tenths / 600, tenths / 10 % 60, tenths % 10).into()
        }
        /// A place in English: `1st`, `2nd`, `11th`.
        #[also = "rank position nth"]
        Pure ordinal(place: i32) -> Text {
            let last = if (11..14).contains(&(place % 100)) { 0 } else { place % 10 };
            format!("{place}{}", ["th", "st", "nd", "rd"].get(last as usize).unwrap_or(&"th")).into()
        }
        /// The number that a text spells, or else `otherwise`.
        #[also = "parse to_float"]
        Pure number(text: Text; otherwise: f32 = 0.0) -> f32 {
            call.spend(text.len())?;
            text.trim().parse().ok().filter(|x: &f32| x.is_finite()).unwrap_or(otherwise)
        }
        /// How many characters a text has.
        #[also = "len length count"]
        Pure text_length(text: Text) -> i32 { call.spend(text.len())?; text.chars().count() as i32 }
        /// A text in capitals.
        #[also = "uppercase"]
        Pure upper(text: Text) -> Text { call.spend(text.len())?; text.to_uppercase().into() }
        /// A text in small letters.
        #[also = "lowercase"]
        Pure lower(text: Text) -> Text { call.spend(text.len())?; text.to_lowercase().into() }
        /// A text without the spaces at its ends.
        #[also = "strip"]
        Pure trim(text: Text) -> Text { call.spend(text.len())?; text.trim().into() }
        /// Whether a text has another in it.
        #[also = "includes search"]
        Pure text_contains(text: Text, part: Text) -> bool { call.spend(text.len())?; text.contains(&*part) }
        /// Whether a text starts with another.
        Pure starts_with(text: Text, part: Text) -> bool { call.spend(part.len())?; text.starts_with(&*part) }
        /// Whether a text ends with another.
        Pure ends_with(text: Text, part: Text) -> bool { call.spend(part.len())?; text.ends_with(&*part) }
        /// The characters of a text from one place up to, but without, another.
        #[also = "substring left"]
        Pure text_part(text: Text, from: i32, to: i32) -> Text {
            call.spend(text.len())?;
            text.chars().take(to.max(0) as usize).skip(from.max(0) as usize).collect::<String>().into()
        }
        /// A text with another in the place of each `old`.
        Pure replace(text: Text, old: Text, new: Text) -> Text {
            call.spend(text.len())?;
            match text.matches(&*old).count() {
                _ if old.is_empty() => text,
                count if count * new.len() > MAX_TEXT => return Err(too_long()),
                count => { call.spend(count * new.len())?; text.replace(&*old, &new).into() }
            }
        }
        /// The pieces of a text between each `separator`; with an empty one, its characters.
        #[also = "words characters"]
        Pure split_text(text: Text, separator: Text = " ".into()) -> List<Text> {
            call.spend(8 * text.len())?;
            text.split(&*separator).filter(|piece| !(piece.is_empty() && separator.is_empty())).map(Text::from).collect()
        }
    }
    // An entity shows as its name, which these have to read.
    library.is_maths = false;
    nodes! { library, "Text", call;
        /// A list's items as one text, with a `separator` between each two.
        Pure join(list: AnyList, separator: Text = ", ".into()) -> Text {
            let (Some(Type::List(ty)), mut text) = (call.input_type(0), String::new()) else { return Err(mistyped()) };
            for (index, item) in list.0.iter().enumerate() {
                text.push_str(if index == 0 { "" } else { &separator });
                show_into(&mut text, item, ty, &|entity| call.host.name_of(entity), MAX_TEXT);
                if text.len() > MAX_TEXT {
                    return Err(too_long());
                }
            }
            call.spend(text.len() + list.0.len())?;
            text.into()
        }
    }
    library.is_maths = true;
}
