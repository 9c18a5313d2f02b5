//! Random edits of levels, prefabs and settings.

use fastrand::Rng;
use wirework_ecs::{Color, Entity, Transform, Type, Value, Vec2, Vec3};
use wirework_graph::{from_angles, show};
use wirework_project::{Edit, Holder, NewEntity, Project, Refusal, Scene, Table};
use wirework_sim::{Game, Loaded};

use crate::folder::{set_text, texts};
use crate::renames::candidates;
use crate::yard::{LEVEL, Yard, assert_loads};

const NAMES: [&str; 6] = ["a", "café", "two words", "it's", "Speed", "x/y"];

fn any_value(ty: &Type, entities: &[Entity], random: &mut Rng) -> Value {
    let mut number = || random.u8(1..9) as f32 / 4.0;
    let vector = Vec3::new(number(), number(), number());
    match ty {
        Type::Bool => Value::Bool(random.bool()),
        Type::Int => Value::Int(random.i32(0..3)),
        Type::Float => Value::Float(vector.x),
        Type::Vec2 => Value::Vec2(Vec2::new(vector.x, vector.y)),
        Type::Vec3 => Value::Vec3(vector),
        Type::Rotation => Value::Rotation(from_angles(vector * 60.0)),
        Type::Color => Value::Color(Color::rgb(random.f32(), 0.0, 1.0)),
        Type::Text => Value::Text((*random.choice(&["", "# \"é\"\n", "]"]).unwrap()).into()),
        Type::Entity => Value::Entity(random.choice(entities).copied().unwrap_or_default()),
        Type::Enum(choices) => Value::Enum(random.u32(..choices.variants.len() as u32)),
        Type::List(item) if **item == Type::Entity && !entities.is_empty() => {
            Value::List(vec![any_value(item, entities, random)].into())
        }
        _ => ty.default_value(),
    }
}

fn nothing() -> Refusal {
    Refusal("There is nothing to choose from.".to_owned())
}

/// One edit, which may well be refused, of any level or prefab or of the settings.
pub(crate) fn any_level_edit(project: &Project, random: &mut Rng) -> Result<Edit, Refusal> {
    let draft = &project.loaded().draft;
    let files: Vec<&str> = draft.blueprints().map(|found| found.file.as_str()).collect();
    let (file, name) = (*random.choice(&files).ok_or_else(nothing)?, *random.choice(&NAMES).unwrap());
    let scene = Scene::new(project, if random.bool() { files[0] } else { file });
    let all: Vec<Entity> = scene.entities().collect();
    let one = random.choice(&all).copied().ok_or_else(nothing);
    let some: Vec<Entity> =
        one.iter().copied().chain(random.choice(&all).copied().filter(|_| random.bool())).collect();
    let registry = scene.world().registry();
    let (component, info) = random.choice(registry.iter().collect::<Vec<_>>()).unwrap();
    let holders = [
        Holder::Entities(&scene, &some),
        Holder::Entities(&scene, &some),
        Holder::Level(&scene),
        Holder::Game(project),
    ];
    let holder = *random.choice(&holders).unwrap();
    let attached = random.choice(holder.graphs()).ok_or_else(nothing);
    let table = random.choice([project.tables(), vec![Table::Variables]].concat()).unwrap();
    let declared = random.choice(project.declarations(&table)).ok_or_else(nothing);
    let ty =
        random.choice([Type::Int, Type::Text, Type::Entity, Type::Vec3, Type::list(Type::Entity)]).unwrap();
    let overrides = |random: &mut Rng| {
        let mut overrides = scene.overrides_of_copy(one.clone()?);
        overrides.truncate(if random.bool() { 1 } else { usize::MAX });
        Ok(overrides)
    };
    match random.usize(..38) {
        0 | 1 => scene.add(
            &random.choice(NewEntity::shapes()).unwrap().1,
            Vec3::X,
            one.ok().filter(|_| random.bool()),
        ),
        2 | 3 => scene.add(&NewEntity::Prefab(file.to_owned()), Vec3::Z, one.ok().filter(|_| random.bool())),
        4 => scene.delete(&some),
        5 => scene.duplicate(&some[..some.len().min(1)]),
        6 => Scene::new(project, file).paste(&scene.copy(&some)?),
        7 | 8 => scene.reparent(&some, random.choice(&all).copied().filter(|_| random.u8(..4) > 0)),
        9 => scene.set_transforms("Move", &[(one?, Transform::at(Vec3::splat(random.f32())))]),
        10..16 => {
            let component =
                random.choice(scene.world().components(one.clone()?).collect::<Vec<_>>()).unwrap();
            let fields = registry.info(component).fields.iter().enumerate().collect::<Vec<_>>();
            let (field, info) = random
                .choice(fields)
                .filter(|(_, info)| !["scale", "text", "names"].contains(&&*info.name))
                .ok_or_else(nothing)?;
            scene.set_field(component, field, &[(one?, any_value(&info.ty, &all, random))])
        }
        16 | 17 => scene.add_component(&some, component),
        18 => scene.remove_component(&some, component),
        19 => scene.set_in_group(&some, name, random.bool()),
        20 => holder.attach(&random.choice(&draft.graphs).ok_or_else(nothing)?.file),
        21 => holder.detach(attached?),
        22 | 23 => {
            let parameter =
                random.choice(&draft.graphs[attached.clone()?.graph].parameters).ok_or_else(nothing)?;
            let entities = if let Holder::Game(_) = holder { &[][..] } else { &all };
            holder.set_parameter(
                attached?,
                parameter.index,
                Some(&any_value(&parameter.ty, entities, random)),
            )
        }
        24 | 25 => scene.make_prefab(project, one?, &scene.prefab_name(project, some[0])),
        26 | 27 => scene.apply(&overrides(random)?),
        28 => scene.revert(&overrides(random)?),
        29 => scene.unlink(&some),
        30 => project.delete_prefab(file),
        31 => match random.usize(..5) {
            0 => project.add_level(name),
            1 => project.duplicate_level(file),
            2 => project.delete_level(file),
            3 => project.move_level(file, 0),
            _ => project.set_start_level(file),
        },
        32 => project.declare(&table, name, &ty),
        33 => project.retype(&table, &declared?.name, &ty),
        34 => project.undeclare(&table, &declared?.name),
        35 | 36 => project.rename(&random.choice(candidates(project)).ok_or_else(nothing)?, name),
        _ if random.u8(..4) == 0 && table != Table::Variables => project.remove_table(&table),
        _ => project.add_table(&Table::Component(format!("{}2", info.name))),
    }
}

/// What would be played: each entity's values and its place in the tree, whatever it is called and wherever it is kept.
fn played(project: &Project) -> Vec<Vec<String>> {
    let describe = |file: &str| {
        let scene = Scene::new(project, file);
        let registry = scene.world().registry();
        let place = |entity: Entity| format!("{:.2}", scene.world_transform(entity).position + 0.0007);
        let entity = |entity: Entity| {
            let part = scene.part(entity);
            let components = part.components.iter().filter(|(id, _)| scene.is_optional(**id));
            let fields = components.flat_map(|(&id, values)| values.iter().zip(&registry.info(id).fields));
            let mut words: Vec<String> =
                fields.map(|(value, field)| show(value, &field.ty, &place)).collect();
            for graph in &part.graphs {
                let parameters = scene.draft().graphs[graph.program].parameters.iter();
                words.extend(parameters.map(|parameter| {
                    let given = graph
                        .given
                        .iter()
                        .find(|(index, _)| *index == parameter.index)
                        .map(|(_, value)| value);
                    given
                        .or(parameter.default.as_ref())
                        .map(|value| show(value, &parameter.ty, &place))
                        .unwrap_or_default()
                }));
            }
            words.sort();
            format!(
                "{words:?} {:?} {} under {:?}",
                scene.groups(entity),
                place(entity),
                scene.world().parent(entity).map(place)
            )
        };
        let mut entities: Vec<String> = scene.entities().map(entity).collect();
        entities.sort();
        entities
    };
    project.levels().into_iter().map(describe).collect()
}

#[test]
fn the_game_loads_after_any_edit_and_plays_the_same_after_those_that_only_move_things_between_files() {
    let styles = [
        "[entities.a]\nprefab = \"prefabs/garage.toml\" # kept\n\n[entities.b]\nHealth = { ally = \"a/parked\" }\n",
        "entities = { a = { prefab = \"prefabs/garage.toml\" }, b.Shape.box = 1 }",
        "entities.a.prefab = 'prefabs/car.toml'\nentities.b.Shape.size = 2\nentities.a.children.wheel.Health.ally = 'b'\n",
        "[entities.b.Shape]\nkind = 'sphere'\n[[entities.a.graphs]]\nuse = 'graphs/door.wire'\nkey = 'b'\n[entities.a]\nprefab = 'prefabs/car.toml'",
        "[entities]\na = {\n  prefab = 'prefabs/car.toml', # one\n  graphs = [\n    'graphs/spin.wire' # two\n  ],\n}\n",
    ];
    let seeds = std::env::var("WIREWORK_SEEDS").map_or(20, |count| count.parse().unwrap());
    for seed in 0..seeds {
        let (Yard(mut project), mut random) =
            (Yard::new(styles[seed as usize % styles.len()]), Rng::with_seed(seed));
        let original = texts(&project);
        for step in 0..120 {
            let Ok(edit) = any_level_edit(&project, &mut random) else { continue };
            let keeps =
                ["Make a prefab", "Unlink", "Delete prefab"].iter().any(|verb| edit.label.starts_with(verb));
            let mut context = format!("seed {seed}, step {step}: {}", edit.label);
            for (file, text) in &edit.files {
                let [old, new] =
                    [project.text(file).map(|text| &**text), text.as_deref()].map(Option::unwrap_or_default);
                context += &format!("\n--- {file}\n{old}\n+++\n{new}");
            }
            let before = keeps.then(|| played(&project));
            project.apply(edit);
            assert_loads(&project, &context);
            assert_read_as_afresh(&project, &context);
            assert!(
                before.as_ref().is_none_or(|before| *before == played(&project)),
                "{context}\n{before:#?}\n{:#?}",
                played(&project)
            );
        }
        assert!(project.history().done() > 20, "seed {seed} made few edits");
        project.go_to_step(0);
        assert_eq!(texts(&project), original, "seed {seed}");
    }
}

/// The project reads again only what has changed.
#[track_caller]
fn assert_read_as_afresh(project: &Project, context: &str) {
    let described = |loaded: &Loaded| {
        let environment = loaded.draft.names.environment();
        let mut lines = vec![format!(
            "{:?} {:?} {:?}",
            loaded.problems,
            environment.assets("name"),
            environment.assets("group")
        )];
        for level in loaded.draft.levels.iter().flat_map(|level| &level.blueprint) {
            lines.push(format!("{:?} {} {} {:?}", level.graphs, level.gravity, level.whole, level.starts));
            let parts = level.parts.iter();
            lines.extend(
                parts.map(|it| format!("{:?}", (&it.keys, it.copied, it.parent, &it.components, &it.graphs))),
            );
        }
        lines
    };
    let afresh = Game::load(project.engine().clone(), &project.source());
    assert_eq!(described(project.loaded()), described(&afresh), "{context}");
}

#[test]
fn a_level_that_is_typed_in_reads_as_it_would_afresh() {
    let entity = |n: usize| match n % 4 {
        0 => format!(
            "# Number {n}.\n[entities.e{n}]\nShape = {{}}\nBody = {{}}\nparent = \"e{}/wheel\"\n\n",
            n + 1
        ),
        1 => format!(
            "[entities.e{n}]\nprefab = \"prefabs/car.toml\"\n[entities.e{n}.children.wheel]\ngroups = [\"g{n}\"]\n"
        ),
        2 => format!("[entities.e{n}.Health]\nally = \"e{}\"\n", (n + 5) % 12),
        _ => format!("[entities.e{n}]\ngraphs = [\n  {{ use = \"graphs/spin.wire\", of = \"g1\" }},\n]\n"),
    };
    let level = "gravity = [0, 0, 0]\n".to_owned() + &(0..12).map(entity).collect::<String>();
    let typed = [
        "",
        "\n",
        "#",
        "1",
        "\"\"\"",
        "[entities]\n",
        "[entities.new]\n",
        "[entities.e2]\n",
        "[entities.e11.Label]\n",
        "[entities.\"e1/wheel\"]\n",
        "Transform.scale = 1e9\n",
        "groups = \"G1\"\n",
        "[[graphs]]\nuse = \"graphs/door.wire\"\n",
    ];
    let Yard(mut project) = Yard::with(&[(LEVEL, &level), ("graphs/spin.wire", "param of: group")]);
    let mut random = Rng::with_seed(1);
    for _ in 0..1500 {
        assert_loads(&project, "");
        let lines: Vec<usize> =
            [0].into_iter().chain(level.match_indices('\n').map(|(at, _)| at + 1)).collect();
        let line = random.usize(..lines.len());
        let range = match random.usize(..level.len()) {
            at if random.u8(..3) == 0 => at..at + random.usize(..2),
            _ => lines[line]..lines[(line + random.usize(..3) * random.usize(..4)).min(lines.len() - 1)],
        };
        let mut text = level.clone();
        text.replace_range(range, random.choice(typed).unwrap());
        project.apply(set_text(LEVEL, text.clone()));
        assert_read_as_afresh(&project, &text);
        project.undo();
        assert_read_as_afresh(&project, &text);
    }
}
