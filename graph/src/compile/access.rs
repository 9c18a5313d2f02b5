//! Reads and writes places.

use wirework_ecs::{Type, Value};

use super::Compiler;
use super::place::Place;
use crate::bytecode::{
    Column, Held, Instruction, Key, Operation, Reg, Root, Slot, Target, Typed, Whose, Width,
};
use crate::model::NodeId;
use crate::program::Store;

/// A copy that was changed in the place of something that cannot be changed where it is, and goes back there.
pub(super) type WriteBack = Option<(Place, Typed)>;

impl Compiler<'_> {
    pub(super) fn load(&mut self, id: NodeId, place: Place) -> Option<Typed> {
        self.fetch(id, place, false)
    }

    /// The same, but a map that lacks a key gives a new item, so that `counts[name] += 1` works.
    pub(super) fn load_to_change(&mut self, id: NodeId, place: Place) -> Option<Typed> {
        self.fetch(id, place, true)
    }

    fn new_item(&self, key: &Key, ty: &Type) -> Option<Value> {
        matches!(key, Key::Entry(_)).then(|| self.environment.default_of(ty))
    }

    fn fetch(&mut self, id: NodeId, place: Place, to_change: bool) -> Option<Typed> {
        let ty = self.type_of(id, &place)?;
        let place = match place {
            Place::Value(value) | Place::Local(value) => return Some(value),
            Place::Global(global)
                if let global = &self.environment.globals()[global.0 as usize]
                    && global.constant =>
            {
                return Some(self.code.constant(&global.first, &ty));
            }
            Place::Part(whole, word) => {
                return Some(Typed {
                    slot: Slot::Plain(self.fetch(id, *whole, to_change)?.reg().plus(word)),
                    ty,
                });
            }
            Place::Item(whole, key, _) => {
                let (of, otherwise) = (
                    self.fetch(id, *whole, to_change)?.held(),
                    self.new_item(&key, &ty).filter(|_| to_change),
                );
                let item = self.code.temporary(&ty);
                self.code.operate(Operation::GetItem { to: item.clone(), of, key, otherwise });
                return Some(item);
            }
            other => other,
        };
        let (value, width) = (self.code.temporary(&ty), Width::of(&ty));
        match (place, value.slot) {
            (Place::Owner, _) => self.code.emit(Instruction::Owner { to: value.reg() }),
            (Place::Variable(index), _) => match self.program.variables[index].store {
                Store::Plain(column) => {
                    self.code.emit(Instruction::GetVariable { to: value.reg(), column, width })
                }
                Store::Held(column) => {
                    self.code.operate(Operation::GetHeldVariable { to: value.held(), column })
                }
            },
            (Place::Global(global), _) if self.environment.globals()[global.0 as usize].personal => {
                self.code.operate(Operation::GetPersonal { to: value.clone(), global })
            }
            (Place::Global(global), Slot::Plain(to)) => {
                self.code.emit(Instruction::GetGlobal { to, global, width })
            }
            (Place::Global(global), Slot::Held(to)) => {
                self.code.operate(Operation::GetHeldGlobal { to, global })
            }
            (Place::Foreign(of, index), _) => {
                self.code.operate(Operation::GetForeign { to: value.clone(), of, variable: index as u32 })
            }
            (Place::Field(None, field, _), Slot::Plain(to)) => {
                self.code.emit(Instruction::GetOwnField { to, field, width })
            }
            (Place::Field(Some(entity), field, _), Slot::Plain(to)) => {
                self.code.emit(Instruction::GetField { to, entity, field, width })
            }
            (Place::Field(entity, field, _), Slot::Held(to)) => {
                let entity = self.entity(id, entity)?;
                self.code.operate(Operation::GetHeldField { to, entity, field });
            }
            _ => return None,
        }
        Some(value)
    }

    fn entity(&mut self, id: NodeId, entity: Option<Reg>) -> Option<Reg> {
        entity.or_else(|| Some(self.load(id, Place::Owner)?.reg()))
    }

    /// Writes a value of the place's type to a place that is writable.
    pub(super) fn store(&mut self, id: NodeId, place: Place, value: Typed) -> Option<()> {
        if let Place::Local(local) = &place {
            // A fault ends the run, so what its variable is left with is never seen.
            self.code.give(local, &value);
            self.check_floats(local);
            return Some(());
        }
        self.check_finite(&value);
        self.put(id, place, value)
    }

    fn put(&mut self, id: NodeId, place: Place, value: Typed) -> Option<()> {
        let width = Width::of(&value.ty);
        match (place, value.slot) {
            (Place::Local(local), _) => self.code.give(&local, &value),
            (Place::Variable(index), Slot::Plain(from))
                if let Store::Plain(column) = self.program.variables[index].store =>
            {
                self.code.emit(Instruction::SetVariable { column, from, width })
            }
            (Place::Global(global), Slot::Plain(from)) => {
                self.code.emit(Instruction::SetGlobal { global, from, width })
            }
            (Place::Foreign(of, index), _) => {
                self.code.operate(Operation::SetForeign { of, variable: index as u32, from: value })
            }
            (Place::Field(None, field, _), Slot::Plain(from)) => {
                self.code.emit(Instruction::SetOwnField { field, from, width })
            }
            (Place::Field(Some(entity), field, _), Slot::Plain(from)) => {
                self.code.emit(Instruction::SetField { entity, field, from, width })
            }
            (Place::Field(entity, field, _), Slot::Held(from)) => {
                let entity = self.entity(id, entity)?;
                self.code.operate(Operation::SetHeldField { entity, field, from });
            }
            (Place::Part(whole, word), Slot::Plain(from)) => match *whole {
                Place::Variable(index) if let Store::Plain(first) = self.program.variables[index].store => {
                    self.code.emit(Instruction::SetVariable {
                        column: Column(first.0 + word as u16),
                        from,
                        width,
                    })
                }
                whole => {
                    let copy = self.load_to_change(id, whole.clone())?;
                    self.code.emit(Instruction::Move { to: copy.reg().plus(word), from });
                    if !matches!(whole, Place::Local(_)) {
                        self.put(id, whole, copy)?;
                    }
                }
            },
            (place, _) => {
                let (target, back) = self.target(id, place)?;
                self.code.operate(Operation::SetItem { target, from: value });
                self.write_back(id, back)?;
            }
        }
        Some(())
    }

    /// A writable place, as something that an operation can change.
    pub(super) fn target(&mut self, id: NodeId, place: Place) -> Option<(Target, WriteBack)> {
        let ty = self.type_of(id, &place)?;
        let (root, back) = match place {
            Place::Item(whole, key, ty) => {
                let (mut target, back) = self.target(id, *whole)?;
                target.path.push((key.clone(), self.new_item(&key, &ty)));
                return Some((target, back));
            }
            Place::Local(Typed { slot: Slot::Held(register), .. }) => (Root::Register(register), None),
            Place::Variable(index) if let Store::Held(column) = self.program.variables[index].store => {
                (Root::Variable(column), None)
            }
            Place::Global(global) if !ty.is_plain() => (Root::Global(global), None),
            _ => {
                let mut copy = self.load_to_change(id, place.clone())?;
                if ty.is_plain() {
                    let tagged = Typed { slot: Slot::Held(Held(self.code.temporaries(false, 1))), ty };
                    self.code.copy(&tagged, &copy);
                    copy = tagged;
                }
                (Root::Register(copy.held()), Some((place, copy)))
            }
        };
        Some((Target { root, path: Vec::new(), temporaries: self.code.first_held_temporary() }, back))
    }

    pub(super) fn write_back(&mut self, id: NodeId, back: WriteBack) -> Option<()> {
        let Some((place, copy)) = back else { return Some(()) };
        if !copy.ty.is_plain() {
            return self.put(id, place, copy);
        }
        let untagged = self.code.temporary(&copy.ty);
        self.code.copy(&untagged, &copy);
        self.store(id, place, untagged)
    }

    /// The same place, with all that was worked out on the way to it kept across waits.
    pub(super) fn keep_place(&mut self, place: Place) -> Place {
        let mut keep = |register: Reg, ty: Type| self.keep(&Typed { slot: Slot::Plain(register), ty }).reg();
        match place {
            Place::Field(entity, field, ty) => {
                Place::Field(entity.map(|entity| keep(entity, Type::Entity)), field, ty)
            }
            Place::Foreign(of, index) => Place::Foreign(
                Whose { entity: of.entity.map(|entity| keep(entity, Type::Entity)), ..of },
                index,
            ),
            Place::Part(whole, word) => Place::Part(Box::new(self.keep_place(*whole)), word),
            Place::Item(whole, key, ty) => {
                let key = match key {
                    Key::Index(index) => Key::Index(keep(index, Type::Int)),
                    Key::Entry(key) => Key::Entry(self.keep(&key)),
                    field @ Key::Field(_) => field,
                };
                Place::Item(Box::new(self.keep_place(*whole)), key, ty)
            }
            other => other,
        }
    }
}
