//! The `.wire` text, which is how a graph is stored.
//!
//! Reading is `lexer`, then `items`, `parser`, `statements` and `expression`, then `resolve`, which turns names into wires.
//! Writing is `outline`, which finds the if/else shapes in the flow, then `printer`, `wording` and `formula`;
//! `settle` first gives the graph whatever names and labels its text needs.

mod expression;
mod formula;
mod items;
mod lexer;
mod outline;
mod parser;
mod printer;
mod resolve;
mod settle;
mod statements;
mod tokens;
mod wording;

pub use formula::Phrasing;
pub use lexer::is_name;
pub use parser::{parse, parse_expression};
pub(crate) use resolve::replace;

use crate::model::Operator;

/// The longest text that is read, in bytes.
const MAX_BYTES: usize = 16 << 20;
/// How deeply blocks and expressions together may nest in text that is read.
const MAX_NESTING: usize = 256;
/// How deeply blocks, and expressions, nest in text that is written. Anything deeper gets a label or
/// a `def`, so that every graph can be read back.
const PRINTED_NESTING: usize = 48;

/// How tightly a form holds its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Binding {
    Select,
    Or,
    And,
    Not,
    Compare,
    Sum,
    Product,
    Negate,
    Atom,
}

impl Binding {
    /// An operator's own binding, and the least that its left and right sides need.
    fn of(operator: Operator) -> [Binding; 3] {
        use Operator::*;
        match operator {
            Or => [Binding::Or, Binding::Or, Binding::And],
            And => [Binding::And, Binding::And, Binding::Not],
            Add | Subtract => [Binding::Sum, Binding::Sum, Binding::Product],
            Multiply | Divide | Remainder => [Binding::Product, Binding::Product, Binding::Negate],
            Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual => {
                [Binding::Compare, Binding::Sum, Binding::Sum]
            }
        }
    }
}
