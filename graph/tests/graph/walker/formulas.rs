//! Works out what is on an input.

use std::iter::StepBy;
use std::ops::Range;
use std::sync::Arc;

use wirework_ecs::{Text, Type, Value};
use wirework_graph::model::{Kind, Literal, NodeId, Operator, Source, pin};

use super::Datum;
use super::steps::{Frame, Outputs, Went, result};

impl Datum {
    pub(super) fn shown(&self) -> String {
        wirework_graph::show(&self.0, &self.1, &|entity| entity.to_string())
    }

    /// Pairs its floats with another's. A lone float goes with each.
    pub(super) fn zip(&self, other: &Datum, work: impl Fn(f32, f32) -> f32) -> Datum {
        let [a, b] = [self, other].map(|it| if it.1 == Type::Int { vec![it.float()] } else { it.floats() });
        let floats: Vec<f32> =
            (0..a.len().max(b.len())).map(|at| work(a[at % a.len()], b[at % b.len()])).collect();
        Datum::of_floats(&floats)
    }
}

impl Frame<'_> {
    pub(super) fn read(&self, id: NodeId, pin: &str) -> Went<Datum> {
        self.read_as(id, pin, None)
    }

    pub(super) fn is(&self, id: NodeId, pin: &str) -> Went<bool> {
        Ok(self.read(id, pin)?.get())
    }

    /// An int becomes the float that is wanted, and a text the choice or the colour.
    pub(super) fn read_as(&self, id: NodeId, pin: &str, wanted: Option<&Type>) -> Went<Datum> {
        let value = match &self.graph()[id].input(pin).unwrap().source {
            &Source::Literal(Literal::Bool(value)) => Datum::of(value),
            &Source::Literal(Literal::Int(value)) => Datum::of(value),
            &Source::Literal(Literal::Float(value)) => Datum::of(value),
            Source::Literal(Literal::Text(text)) => {
                let ty = wanted.unwrap_or(&Type::Text);
                Datum(self.scene.environment.spell(text, ty).unwrap().unwrap(), ty.clone())
            }
            Source::Wire(from, output) => {
                let of_step = self.outputs.borrow().get(from).cloned();
                let outputs = of_step.map_or_else(|| self.evaluate(*from), Ok)?;
                outputs.into_iter().find(|(pin, _)| pin == output).unwrap().1
            }
        };
        Ok(if wanted == Some(&Type::Float) { Datum::of(value.float()) } else { value })
    }

    fn evaluate(&self, id: NodeId) -> Went<Outputs> {
        let numbered = |places: StepBy<Range<usize>>| {
            places.map(|at| self.read(id, &pin::numbered(at))).collect::<Went<Vec<_>>>()
        };
        Ok(result(match &self.graph()[id].kind {
            Kind::Call(name) => return self.call_at_once(id, name),
            Kind::Get(_) | Kind::Field(_) | Kind::Index => self.load(id, &self.path(id)?)?,
            Kind::Value => self.read(id, pin::VALUE)?,
            Kind::Not => Datum::of(!self.is(id, pin::VALUE)?),
            Kind::Negate => {
                self.operate(id, Operator::Subtract, &Datum::of(0), &self.read(id, pin::VALUE)?)?
            }
            Kind::Select => self.read(id, if self.is(id, pin::CONDITION)? { pin::A } else { pin::B })?,
            Kind::Binary(Operator::And) => Datum::of(self.is(id, pin::A)? && self.is(id, pin::B)?),
            Kind::Binary(Operator::Or) => Datum::of(self.is(id, pin::A)? || self.is(id, pin::B)?),
            &Kind::Binary(operator) => {
                let a = self.read(id, pin::A)?;
                let choices = Some(&a.1).filter(|ty| matches!(ty, Type::Enum(_)));
                self.operate(id, operator, &a, &self.read_as(id, pin::B, choices)?)?
            }
            &Kind::List(count) => {
                let items = numbered((0..count).step_by(1))?;
                Datum(Value::List(self.all_finite(id, &items)?), Type::list(items[0].1.clone()))
            }
            &Kind::Map(count) => {
                // All the keys are worked out before any item.
                let (keys, items) =
                    (numbered((0..2 * count).step_by(2))?, numbered((1..2 * count).step_by(2))?);
                let entries = keys.iter().map(|key| key.0.clone()).zip(self.all_finite(id, &items)?.to_vec());
                Datum(Value::map(entries), Type::map(keys[0].1.clone(), items[0].1.clone()))
            }
            Kind::Format(pieces) => {
                let gaps = numbered((0..pieces.len() - 1).step_by(1))?;
                self.all_finite(id, &gaps)?;
                let rest = gaps.iter().zip(&pieces[1..]).map(|(gap, piece)| gap.shown() + piece);
                Datum::of(Text::from(pieces[0].clone() + &rest.collect::<String>()))
            }
            other => unreachable!("{other:?} has not run"),
        }))
    }

    pub(super) fn operate(&self, id: NodeId, operator: Operator, a: &Datum, b: &Datum) -> Went<Datum> {
        use Operator::*;
        let is_number = |it: &Datum| matches!(it.1, Type::Int | Type::Float);
        let order = || match (&a.0, &b.0) {
            (Value::Int(a), Value::Int(b)) => Some(a.cmp(b)),
            _ if is_number(a) => a.float().partial_cmp(&b.float()),
            (a, b) => (a == b).then_some(std::cmp::Ordering::Equal),
        };
        Ok(match (operator, &a.0, &b.0) {
            (Equal, ..) => Datum::of(order().is_some_and(|order| order.is_eq())),
            (NotEqual, ..) => Datum::of(order().is_none_or(|order| order.is_ne())),
            (Less, ..) => Datum::of(order().is_some_and(|order| order.is_lt())),
            (LessOrEqual, ..) => Datum::of(order().is_some_and(|order| order.is_le())),
            (Greater, ..) => Datum::of(order().is_some_and(|order| order.is_gt())),
            (GreaterOrEqual, ..) => Datum::of(order().is_some_and(|order| order.is_ge())),
            (Divide | Remainder, ..) if b.float() == 0.0 => self.fault(id, "this divides by zero")?,
            (Add, &Value::Int(a), &Value::Int(b)) => Datum::of(a.wrapping_add(b)),
            (Subtract, &Value::Int(a), &Value::Int(b)) => Datum::of(a.wrapping_sub(b)),
            (Multiply, &Value::Int(a), &Value::Int(b)) => Datum::of(a.wrapping_mul(b)),
            (Remainder, &Value::Int(a), &Value::Int(b)) => Datum::of(a.wrapping_rem_euclid(b)),
            (Multiply, &Value::Rotation(a), &Value::Rotation(b)) => Datum::of((a * b).normalize()),
            (Multiply, &Value::Rotation(a), &Value::Vec3(b)) => Datum::of(a * b),
            (Add, ..) => a.zip(b, |a, b| a + b),
            (Subtract, ..) => a.zip(b, |a, b| a - b),
            (Multiply, ..) => a.zip(b, |a, b| a * b),
            (Divide, ..) => a.zip(b, |a, b| a / b),
            (Remainder, ..) => {
                a.zip(b, |a, b| if a.rem_euclid(b) == b.abs() { 0.0 } else { a.rem_euclid(b) })
            }
            (And | Or, ..) => unreachable!(),
        })
    }

    fn require_finite(&self, id: NodeId, value: Datum, what: &str) -> Went<Datum> {
        if value.floats().iter().all(|x| x.is_finite()) {
            return Ok(value);
        }
        self.fault(id, format!("{what} is not a finite number"))
    }

    pub(super) fn finite(&self, id: NodeId, value: Datum) -> Went<Datum> {
        self.require_finite(id, value, "the value")
    }

    pub(super) fn finite_input(&self, id: NodeId, pin: &str, value: Datum) -> Went<Datum> {
        self.require_finite(id, value, &format!("the input `{pin}`"))
    }

    pub(super) fn finite_result(&self, id: NodeId, value: Datum) -> Went<Datum> {
        self.require_finite(id, value, "the result")
    }

    pub(super) fn all_finite(&self, id: NodeId, values: &[Datum]) -> Went<Arc<Vec<Value>>> {
        values.iter().map(|value| Ok(self.finite(id, value.clone())?.0)).collect::<Went<_>>().map(Arc::new)
    }
}
