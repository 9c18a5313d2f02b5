//! Compiles the making of lists, maps, records and texts.

use wirework_ecs::{Type, Value};

use super::{Compiler, Outputs, article};
use crate::bytecode::{Operation, Typed};
use crate::catalog::{Declaration, PinType};
use crate::environment::{Environment, KEY_TYPES};
use crate::model::{NodeId, pin};

/// How many lists and maps are within one another in a type.
fn nesting(ty: &Type) -> usize {
    match ty {
        Type::List(item) => 1 + nesting(item),
        Type::Map(types) => 1 + nesting(&types[1]),
        _ => 0,
    }
}

impl Compiler<'_> {
    /// Reads some numbered inputs as values of one type: the `wanted` one, or else that of the first.
    fn alike(
        &mut self,
        id: NodeId,
        places: impl Iterator<Item = usize> + Clone,
        wanted: Option<&Type>,
    ) -> Option<(Vec<Typed>, Type)> {
        let mut items: Vec<Option<Typed>> = Vec::new();
        for place in places.clone() {
            let first = items
                .first()
                .and_then(|first| Some(first.as_ref()?.ty.clone()))
                .filter(|ty| !matches!(ty, Type::Int | Type::Float));
            items.push(self.read(id, &pin::numbered(place), wanted.or(first.as_ref())));
        }
        let items: Vec<Typed> = items.into_iter().collect::<Option<_>>()?;
        let float = items.iter().find(|item| item.ty == Type::Float && items[0].ty == Type::Int);
        let Some(ty) = wanted.or(float.or(items.first()).map(|item| &item.ty)).cloned() else {
            return self.error(
                id,
                "an empty list has no type of its own",
                "say what it will hold: `var names: list<text>`",
            );
        };
        if nesting(&ty) >= Environment::MAX_NESTING {
            return self.error(
                id,
                format!("lists and maps nest more than {} deep", Environment::MAX_NESTING),
                "use fewer levels",
            );
        }
        let converted =
            places.zip(items).map(|(place, item)| self.convert(id, &pin::numbered(place), item, &ty));
        Some((converted.collect::<Option<_>>()?, ty))
    }

    fn make(&mut self, ty: &Type, items: Vec<Typed>) -> Typed {
        let made = self.code.temporary(ty);
        self.code.operate(Operation::Make { to: made.clone(), items });
        made
    }

    pub(super) fn list(&mut self, id: NodeId, count: usize, wanted: Option<&Type>) -> Option<Typed> {
        let wanted = match wanted {
            Some(Type::Map(_)) if count == 0 => return self.map(id, 0, wanted),
            Some(Type::List(item)) => Some(&**item),
            _ => None,
        };
        let (items, ty) = self.alike(id, 0..count, wanted)?;
        Some(self.make(&Type::list(ty), items))
    }

    pub(super) fn map(&mut self, id: NodeId, count: usize, wanted: Option<&Type>) -> Option<Typed> {
        let wanted = if let Some(Type::Map(types)) = wanted { Some(types) } else { None };
        let [keys, items] =
            [0, 1].map(|side| self.alike(id, (side..2 * count).step_by(2), wanted.map(|types| &types[side])));
        let ((keys, key), (items, item)) = keys.zip(items)?;
        if !key.is_key() {
            return self.error(id, format!("{} cannot be a key", article(&key)), KEY_TYPES);
        }
        Some(
            self.make(
                &Type::map(key, item),
                keys.into_iter().zip(items).flat_map(<[Typed; 2]>::from).collect(),
            ),
        )
    }

    pub(super) fn record(&mut self, id: NodeId, declaration: &Declaration, in_flow: bool) -> Outputs {
        let fields: Vec<Option<Typed>> = declaration.inputs.iter().map(|pin| self.input(id, pin)).collect();
        let PinType::Is(ty) = &declaration.outputs[0].ty else { return None };
        let made = self.make(ty, fields.into_iter().collect::<Option<_>>()?);
        Some(vec![(pin::RESULT.to_owned(), if in_flow { self.keep(&made) } else { made })])
    }

    pub(super) fn format(&mut self, id: NodeId, pieces: &[String]) -> Option<Typed> {
        let mut values = Vec::new();
        for (index, piece) in pieces.iter().enumerate() {
            if index > 0 {
                values.push(self.read(id, &pin::numbered(index - 1), None));
            }
            if !piece.is_empty() {
                values.push(Some(self.code.constant(&Value::Text(piece.as_str().into()), &Type::Text)));
            }
        }
        Some(self.text(values.into_iter().collect::<Option<_>>()?))
    }

    /// The values joined, each as it shows.
    pub(super) fn text(&mut self, pieces: Vec<Typed>) -> Typed {
        let text = self.code.temporary(&Type::Text);
        self.code.operate(Operation::MakeText { to: text.held(), pieces });
        text
    }
}
