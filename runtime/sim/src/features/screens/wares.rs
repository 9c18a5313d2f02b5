//! What a table says of the items of a list or a grid.

use wirework_ecs::{Text, Type, Value};
use wirework_graph::{Environment, Interface};

use super::Widget;

/// One item, as it is shown.
pub(crate) struct Ware {
    pub label: Text,
    pub picture: Text,
    pub tooltip: Text,
    pub price: Option<f32>,
}

impl Widget {
    pub(crate) fn ware(&self, item: &Text, environment: &Environment) -> Ware {
        let table = environment.global(&format!("tables.{}", Interface::name_of(&self.table))).map(|it| it.1);
        let cell = |column: &str| {
            let (Type::Map(types), Value::Map(rows)) = (&table?.ty, &table?.first) else { return None };
            let row = rows
                .as_chunks()
                .0
                .iter()
                .find(|[name, _]| matches!(name, Value::Text(name) if name == item))?;
            let (Type::Record(record), [_, Value::Record(cells)]) = (&types[1], row) else { return None };
            cells.get(record.fields.iter().position(|(name, _)| **name == *column)?)
        };
        let text =
            |column| if let Some(Value::Text(text)) = cell(column) { Some(text.clone()) } else { None };
        Ware {
            label: text("label").filter(|it| !it.is_empty()).unwrap_or_else(|| item.clone()),
            picture: text("picture").unwrap_or_default(),
            tooltip: text("tooltip").unwrap_or_default(),
            price: match cell("price") {
                Some(&Value::Int(price)) => Some(price as f32),
                Some(&Value::Float(price)) => Some(price),
                _ => None,
            },
        }
    }

    pub(crate) fn affords(&self, ware: &Ware) -> bool {
        ware.price.is_none_or(|price| price <= self.budget)
    }
}
