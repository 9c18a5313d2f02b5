//! The library's nodes that are instructions, and enough of the others to call one of each shape.

use std::sync::Arc;

use wirework_ecs::{Color, Transform, Type, Value, Vec3};
use wirework_graph::from_angles;
use wirework_graph::model::NodeId;

use super::steps::{Frame, Outputs, Went, result};
use super::{Clock, Datum, Job, span, state_named};

fn dot(a: &Datum, b: &Datum) -> f32 {
    a.zip(b, |a, b| a * b).floats().into_iter().reduce(|sum, x| sum + x).unwrap()
}

fn least(a: &Datum, b: &Datum) -> Datum {
    match (&a.0, &b.0) {
        (&Value::Int(a), &Value::Int(b)) => Datum::of(a.min(b)),
        _ => a.zip(b, |a, b| if b < a { b } else { a }),
    }
}

fn most(a: &Datum, b: &Datum) -> Datum {
    match (&a.0, &b.0) {
        (&Value::Int(a), &Value::Int(b)) => Datum::of(a.max(b)),
        _ => a.zip(b, |a, b| if b > a { b } else { a }),
    }
}

fn list(items: impl IntoIterator<Item = Value>, item: &Type) -> Datum {
    Datum(Value::List(Arc::new(items.into_iter().collect())), Type::list(item.clone()))
}

impl Frame<'_> {
    /// A node that does not wait. Its inputs are all given, in the order of its declaration.
    pub(super) fn node(&self, id: NodeId, name: &str) -> Went<Outputs> {
        let (scene, inputs) = (self.scene, &self.graph()[id].inputs);
        if let Ok(Type::Record(record)) = scene.environment.parse_type(name) {
            let ty = Type::Record(record.clone());
            let Value::Record(defaults) = scene.environment.default_of(&ty) else { unreachable!() };
            let field = |((pin, ty), default): (&(wirework_ecs::Text, Type), &Value)| match self.graph()[id]
                .input(pin)
            {
                Some(_) => self.read_as(id, pin, Some(ty)),
                None => Ok(Datum(default.clone(), ty.clone())),
            };
            let fields: Vec<Datum> =
                record.fields.iter().zip(defaults.iter()).map(field).collect::<Went<_>>()?;
            return Ok(result(Datum(Value::Record(self.all_finite(id, &fields)?), ty)));
        } else if name == "in_state" {
            let state = state_named(self.graph(), self.word(id, "state"));
            return Ok(result(Datum::of(scene.active(self.instance).contains(&state))));
        } else if ["add_item", "take_last", "remove_key"].contains(&name) {
            return self.change(id, name);
        }
        let values: Vec<Datum> = inputs.iter().map(|input| self.read(id, &input.pin)).collect::<Went<_>>()?;
        if let Some(value) = self.arithmetic(id, name, &values)? {
            return Ok(result(value));
        } else if name == "log" {
            self.all_finite(id, &values)?;
        }
        for (input, value) in inputs.iter().zip(&values) {
            self.finite_input(id, &input.pin, value.clone())?;
        }
        let clock = scene.clock.get();
        match (name, &values[..]) {
            ("log", [value]) => scene.stage.borrow_mut().log.push(value.shown()),
            ("destroy", [entity]) => scene.push(Job::Destroy(entity.entity())),
            ("hatch", []) => {
                scene.stage.borrow_mut().egg().into_iter().for_each(|egg| scene.attach(0, egg, &[]))
            }
            ("pause" | "resume", []) => scene.clock.set(Clock { is_paused: name == "pause", ..clock }),
            ("set_game_speed", [speed]) => scene.clock.set(Clock { speed: speed.float(), ..clock }),
            ("split", [value]) => {
                let parts = [("tens", value.int() / 10), ("ones", value.int() % 10)];
                return Ok(parts.map(|(pin, part)| (pin.to_owned(), Datum::of(part))).into());
            }
            _ => return self.finite_result(id, self.value_of(id, name, &values)).map(result),
        }
        Ok(Vec::new())
    }

    /// The maths that lets numbers that are not finite through.
    fn arithmetic(&self, id: NodeId, name: &str, values: &[Datum]) -> Went<Option<Datum>> {
        Ok(Some(match (name, values) {
            ("abs", [Datum(Value::Int(x), _)]) => Datum::of(x.wrapping_abs()),
            ("abs", [x]) => Datum::of(x.float().abs()),
            ("min", [a, b]) => least(a, b),
            ("max", [a, b]) => most(a, b),
            ("clamp", [x, low, high]) => least(&most(x, low), high),
            ("sqrt", [x]) if x.float() < 0.0 => self.fault(id, "a number below zero has no square root")?,
            ("sqrt", [x]) => Datum::of(x.float().sqrt()),
            ("lerp", [from, to, by]) => {
                from.zip(&to.zip(from, |to, from| (to - from) * by.float()), |a, b| a + b)
            }
            ("vec2" | "vec3", parts) => Datum::of_floats(&parts.iter().map(Datum::float).collect::<Vec<_>>()),
            ("dot", [a, b]) => Datum::of(dot(a, b)),
            ("length", [vector]) => Datum::of(dot(vector, vector).sqrt()),
            ("distance", [a, b]) => return self.arithmetic(id, "length", &[a.zip(b, |a, b| a - b)]),
            ("normalize", [vector]) => Datum::of(vector.get::<Vec3>().normalize_or_zero()),
            _ => return Ok(None),
        }))
    }

    fn value_of(&self, id: NodeId, name: &str, values: &[Datum]) -> Datum {
        let (scene, mut stage) = (self.scene, self.scene.stage.borrow_mut());
        let latch = |next: u64| {
            scene.instance(self.instance, |it| {
                let is_ready = it.ready.get(&id).is_none_or(|&ready| ready <= self.now());
                it.ready.extend(is_ready.then_some((id, next)));
                Datum::of(is_ready)
            })
        };
        match (name, values) {
            ("once", []) => latch(u64::MAX),
            ("cooldown", [seconds]) => latch(self.now() + span(seconds.float())),
            ("is_paused", []) => Datum::of(scene.clock.get().is_paused),
            ("make", []) => Datum::of(stage.spawn(&[])),
            ("noisy", [value]) => {
                stage.log.push(format!("noisy {}", value.int()));
                value.clone()
            }
            ("exists", [entity]) => Datum::of(stage.world.contains(entity.entity())),
            ("height_of", [entity]) => {
                Datum::of(stage.world.get::<Transform>(entity.entity()).map_or(0.0, |it| it.position.y))
            }
            ("floor", [x]) => Datum::of(x.float().floor() as i32),
            ("sin", [degrees]) => Datum::of(libm::sinf(degrees.float().to_radians())),
            ("cross", [a, b]) => Datum::of(a.get::<Vec3>().cross(b.get())),
            ("rotation", [yaw, pitch]) => Datum::of(from_angles(Vec3::new(pitch.float(), yaw.float(), 0.0))),
            ("color", [r, g, b]) => Datum::of(Color { r: r.float(), g: g.float(), b: b.float(), a: 1.0 }),
            ("count", [list]) => Datum::of(list.items().len() as i32),
            ("contains", [list, item]) => Datum::of(list.items().iter().any(|other| other.0 == item.0)),
            ("has_key", [map, key]) => Datum::of(map.entries().iter().any(|entry| entry.0 == key.0)),
            ("get", [map, key, otherwise]) => {
                let found = map.entries().into_iter().find(|entry| entry.0 == key.0);
                Datum(found.map_or(otherwise.0.clone(), |entry| entry.1), otherwise.1.clone())
            }
            ("keys", [map]) if let Type::Map(types) = &map.1 => {
                list(map.entries().into_iter().map(|(key, _)| key), &types[0])
            }
            _ => unreachable!("the walker has no `{name}`"),
        }
    }

    /// The steps that change their first input.
    fn change(&self, id: NodeId, name: &str) -> Went<Outputs> {
        let inputs = &self.graph()[id].inputs;
        let place = self.place(id, &inputs[0].pin)?;
        let second = inputs.get(1).map(|input| self.read(id, &input.pin)).transpose()?;
        let whole = self.load(id, &place)?;
        let second = second.map(|value| self.finite_input(id, &inputs[1].pin, value)).transpose()?;
        if let Type::List(item) = &whole.1 {
            let mut items = whole.items();
            let taken = if name == "take_last" { items.pop() } else { None };
            if name == "take_last" && taken.is_none() {
                return self.fault(id, "the list is empty");
            }
            self.store(id, &place, list(items.into_iter().chain(second).map(|item| item.0), item))?;
            return Ok(taken.map(result).unwrap_or_default());
        }
        let key = second.unwrap().0;
        let (gone, kept): (Vec<_>, Vec<_>) = whole.entries().into_iter().partition(|entry| entry.0 == key);
        self.store(id, &place, Datum(Value::map(kept), whole.1))?;
        Ok(result(Datum::of(!gone.is_empty())))
    }
}
