//! The operators of formulas.

/// An operator with two sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "`symbol` says it all")]
pub enum Operator {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

impl Operator {
    /// Every operator.
    pub const ALL: [Operator; 13] = {
        use Operator::*;
        [
            Or,
            And,
            Equal,
            NotEqual,
            Less,
            LessOrEqual,
            Greater,
            GreaterOrEqual,
            Add,
            Subtract,
            Multiply,
            Divide,
            Remainder,
        ]
    };

    /// Whether it compares its sides.
    pub fn compares(self) -> bool {
        (Operator::Equal as u8..=Operator::GreaterOrEqual as u8).contains(&(self as u8))
    }

    /// What it is called.
    pub fn name(self) -> &'static str {
        let names = [
            "or",
            "and",
            "equal",
            "not equal",
            "less",
            "at most",
            "greater",
            "at least",
            "add",
            "subtract",
            "multiply",
            "divide",
            "remainder",
        ];
        names[self as usize]
    }

    /// How it is written.
    pub fn symbol(self) -> &'static str {
        ["or", "and", "==", "!=", "<", "<=", ">", ">=", "+", "-", "*", "/", "%"][self as usize]
    }
}
