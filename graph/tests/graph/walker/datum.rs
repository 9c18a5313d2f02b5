//! Values that know their types.

use wirework_ecs::{Color, Entity, Reflect, Type, Value, Vec2, Vec3};

/// A value, with the type that says how it shows and what its parts are.
#[derive(Clone)]
pub(super) struct Datum(pub Value, pub Type);

impl Datum {
    pub(super) fn of<T: Reflect>(value: T) -> Datum {
        Datum(value.to_value(), T::ty())
    }

    pub(super) fn get<T: Reflect>(&self) -> T {
        T::from_value(&self.0).unwrap_or_else(|| panic!("{:?} is no {}", self.0, T::ty()))
    }

    pub(super) fn int(&self) -> i32 {
        self.get()
    }

    pub(super) fn entity(&self) -> Entity {
        self.get()
    }

    pub(super) fn float(&self) -> f32 {
        if let Value::Int(whole) = self.0 { whole as f32 } else { self.get() }
    }

    pub(super) fn items(&self) -> Vec<Datum> {
        let Datum(Value::List(items), Type::List(ty)) = self else { panic!("{:?} is no list", self.0) };
        items.iter().map(|item| Datum(item.clone(), (**ty).clone())).collect()
    }

    pub(super) fn entries(&self) -> Vec<(Value, Value)> {
        let Value::Map(entries) = &self.0 else { panic!("{:?} is no map", self.0) };
        entries.chunks(2).map(|entry| (entry[0].clone(), entry[1].clone())).collect()
    }

    /// The floats that it is made of, if it is.
    pub(super) fn floats(&self) -> Vec<f32> {
        match self.0 {
            Value::Float(x) => vec![x],
            Value::Vec2(vector) => vector.to_array().into(),
            Value::Vec3(vector) => vector.to_array().into(),
            Value::Rotation(rotation) => rotation.to_array().into(),
            Value::Color(color) => vec![color.r, color.g, color.b, color.a],
            _ => Vec::new(),
        }
    }

    pub(super) fn of_floats(floats: &[f32]) -> Datum {
        match *floats {
            [x] => Datum::of(x),
            [x, y] => Datum::of(Vec2::new(x, y)),
            [x, y, z] => Datum::of(Vec3::new(x, y, z)),
            [r, g, b, a] => Datum::of(Color { r, g, b, a }),
            _ => unreachable!(),
        }
    }
}
