//! Edits of a level's entities, with the exact text that each leaves.

use wirework_ecs::{Color, Transform, Value, Vec3};
use wirework_graph::from_angles;
use wirework_project::{Attached, Holder, NewEntity, Place, Scene};
use wirework_sim::ShapeKind;

use crate::yard::{LEVEL, Yard, component, field, named};

const DOOR: Attached = Attached { graph: 0, nth: 0 };

fn vec3(x: f32, y: f32, z: f32) -> Value {
    Value::Vec3(Vec3::new(x, y, z))
}

#[test]
fn new_entities_stand_on_the_ground_under_names_of_their_own() {
    let mut yard = Yard::new("# The yard.\n");
    let at = Vec3::new(0.1 + 0.2, 1e-9, -8.0);
    yard.edit(|scene| scene.add(&NewEntity::Shape(ShapeKind::Box), at, None));
    yard.edit(|scene| scene.add(&NewEntity::Shape(ShapeKind::Box), Vec3::Y, scene.find("box")));
    yard.edit(|scene| scene.add(&NewEntity::Prefab("prefabs/car.toml".into()), Vec3::ZERO, None));
    yard.edit(|scene| scene.add(&NewEntity::Empty, Vec3::ZERO, None));
    let wanted = r#"# The yard.

[entities.box]
Transform = { position = [0.3, 0.5, -8] }
Shape = { box = [1, 1, 1] }
Body = { motion = "static" }

[entities.box_2]
parent = "box"
Transform = { position = [-0.3, 1, 8] }
Shape = { box = [1, 1, 1] }

[entities.car]
prefab = "prefabs/car.toml"
Transform = { position = [0, 0.75, 0] }

[entities.empty]
"#;
    assert_eq!(yard.text(LEVEL), wanted);
    let others = [NewEntity::Camera, NewEntity::Sign, NewEntity::Trigger];
    for what in NewEntity::shapes().into_iter().map(|(_, shape)| shape).chain(others) {
        yard.edit(|scene| scene.add(&what, Vec3::X, None));
    }
    assert!(yard.0.loaded().problems.iter().all(|problem| problem.path.starts_with("graphs")));
}

#[test]
fn a_field_is_set_in_the_style_that_the_file_has() {
    let cases = [
        (
            "[entities.a]   # it\nShape={box=[1,2,3],glow=1} # lit\n",
            "[entities.a]   # it\nShape={box=[1,2,3],metallic = 0.5, glow=2} # lit\n",
        ),
        (
            "[entities.a]\n  Shape.box = 1\n  Body.drag = 1\n  Shape.glow = 1 # lit",
            "[entities.a]\n  Shape.box = 1\n  Body.drag = 1\n  Shape.metallic = 0.5\n  Shape.glow = 2 # lit",
        ),
        (
            "[entities.a.Shape]\nbox = 1\n\n# Next.\n[entities.b]\n",
            "[entities.a.Shape]\nbox = 1\nmetallic = 0.5\nglow = 2\n\n# Next.\n[entities.b]\n",
        ),
        (
            "entities = { 'a' = { Shape.box = 1 }, b = {} }\n",
            "entities = { 'a' = { Shape.box = 1, Shape.metallic = 0.5, Shape.glow = 2 }, b = {} }\n",
        ),
        (
            "[entities]\na = { Shape = {\n  box = 1 # small\n} }\n",
            "[entities]\na = { Shape = {\n  box = 1, # small\n  metallic = 0.5,\n  glow = 2\n} }\n",
        ),
    ];
    for (before, after) in cases {
        let mut yard = Yard::new(before);
        yard.set("a", "Shape.glow", Value::Float(2.0));
        assert_eq!(yard.set("a", "Shape.metallic", Value::Float(0.5)), after);
    }
}

#[test]
fn defaults_are_left_out_and_neither_a_component_nor_a_comment_goes_with_them() {
    let mut yard = Yard::new(
        "[entities.a]\nTransform = { scale = 2 }\n# Heavy.\nBody.drag = 1 # slow\nShape = { box = 1, glow = 3 }\n",
    );
    yard.set("a", "Transform.scale", vec3(1.0, 1.0, 1.0));
    yard.set("a", "Shape.glow", Value::Float(0.0));
    let wanted = "[entities.a]\n# Heavy.\nBody = {} # slow\nShape = { box = 1 }\n";
    assert_eq!(yard.set("a", "Body.drag", Value::Float(-5.0)), wanted);
}

#[test]
fn values_are_written_short_and_bad_ones_are_refused() {
    let mut yard = Yard::new("[entities.\"é \\\"x\\\"\"]\nShape = { box = [1, 1, 1] }\n");
    let name = "é \"x\"";
    yard.set(name, "Shape.kind", Value::Enum(1));
    yard.set(name, "Shape.color", Value::Color(Color::rgb(1.0, 0.5, 0.0)));
    yard.set(name, "Transform.rotation", Value::Rotation(from_angles(Vec3::new(90.0, 30.0, 0.0))));
    let wanted = "Transform = { position = [0.3, 0, 1e20], rotation = [90, 30, 0] }\nShape = { sphere = 1, color = \"#ff8000\" }\n";
    assert!(
        yard.set(name, "Transform.position", vec3(0.300_000_04, -0.0, 1e20)).ends_with(wanted),
        "{}",
        yard.text(LEVEL)
    );
    let scene = yard.scene();
    let (shape, glow) = field(&scene, "Shape.glow");
    for bad in [Value::Float(f32::NAN), Value::Int(1)] {
        assert!(scene.set_field(shape, glow, &[(scene.roots()[0], bad)]).is_err());
    }
}

#[test]
fn moving_writes_only_what_moved_and_a_preview_changes_no_file() {
    let level = "[entities.a]\nTransform = { position = [1.2345678, 0, 0], rotation = [0,45,0] }\n\n\
        [entities.b]\nparent = \"a\"\nTransform = { position = [ 1, 0, 0 ] }\n";
    let mut yard = Yard::new(level);
    let mut scene = yard.scene();
    let lifted =
        |scene: &Scene, entity| (entity, scene.world_transform(entity).then(Transform::at(Vec3::Y * 2.5)));
    let moves = named(&scene, ["b", "a"]).map(|entity| lifted(&scene, entity));
    scene.preview_transform(moves[1].0, moves[1].1);
    assert_eq!(scene.world().world_transform(moves[0].0).unwrap().position.y, 2.5);
    let edit = scene.set_transforms("Move", &moves).unwrap();
    scene.end_preview();
    assert_eq!(scene.world().world_transform(moves[0].0).unwrap().position.y, 0.0);
    assert_eq!(edit.label, "Move 2 entities");
    assert_eq!(yard.edit(|_| Ok(edit)), level.replace("[1.2345678, 0, 0]", "[1.2345678, 2.5, 0]"));
}

#[test]
fn reparenting_keeps_the_place_in_the_world_and_makes_no_circle() {
    let mut yard = Yard::new(
        "[entities.a]\nTransform = { position = [1, 0, 0], rotation = [0, 90, 0], scale = 2 }\n[entities.b]\nShape = {}\n",
    );
    let wanted = "[entities.b]\nparent = \"a\"\nTransform = { position = [0, 0, -0.5], rotation = [0, -90, 0], scale = 0.5 }\nShape = {}\n";
    assert!(
        yard.edit(|scene| scene.reparent(&named(scene, ["b"]), scene.find("a"))).ends_with(wanted),
        "{}",
        yard.text(LEVEL)
    );
    let scene = yard.scene();
    assert_eq!(
        scene.reparent(&named(&scene, ["a"]), scene.find("b")).unwrap_err().0,
        "`a` cannot go inside itself."
    );
    assert!(
        yard.edit(|scene| scene.reparent(&named(scene, ["b"]), None)).ends_with("[entities.b]\nShape = {}\n")
    );
}

#[test]
fn deleting_takes_children_and_clears_references() {
    let mut yard = Yard::new(
        r#"graphs = [{ use = "graphs/door.wire", key = "hat", guards = ["bob", "ann"] }]

# --- People ---

# About Bob.
[entities.bob]
Shape = {} # his

[entities.hat]
parent = "bob"

[entities.ann] # stays
Health = { ally = "bob", points = 3 }
"#,
    );
    let wanted = r#"graphs = [{ use = "graphs/door.wire", key = "", guards = ["ann"] }]

# --- People ---

[entities.ann] # stays
Health = { points = 3 }
"#;
    assert_eq!(yard.edit(|scene| scene.delete(&named(scene, ["bob"]))), wanted);
}

#[test]
fn duplicates_and_pastes_refer_to_their_own_children() {
    let level = "[entities.post]\nTransform = { position = [5, 0, 0] }\n\n# A guard.\n[entities.bob]\nparent = \"post\"\n\
        Health.ally = \"hat\"\n[[entities.bob.graphs]]\nuse = \"graphs/door.wire\"\nkey = \"post\"\n\n[entities.hat]\nparent = \"bob\"\n";
    let mut yard = Yard::new(level);
    let scene = yard.scene();
    let (copied, edit) = (
        scene.copy(&named(&scene, ["bob", "hat"])).unwrap(),
        scene.duplicate(&named(&scene, ["bob"])).unwrap(),
    );
    assert_eq!(edit.place, Place::Entities(LEVEL.into(), vec!["bob_2".into()]));
    let added = "\n# A guard.\n[entities.bob_2]\nparent = \"post\"\nHealth = { ally = \"hat_2\" }\n\
        graphs = [{ use = \"graphs/door.wire\", key = \"post\" }]\n\n[entities.hat_2]\nparent = \"bob_2\"\n";
    assert_eq!(yard.edit(|_| Ok(edit)), format!("{level}{added}"));

    let mut other = Yard::new("[entities.hat]\n");
    let wanted = "[entities.hat]\n\n# A guard.\n[entities.bob]\nTransform = { position = [5, 0, 0] }\nHealth = { ally = \"hat_2\" }\n\
        graphs = [{ use = \"graphs/door.wire\", key = \"\" }]\n\n[entities.hat_2]\nparent = \"bob\"\n";
    assert_eq!(other.edit(|scene| scene.paste(&copied)), wanted);
    for bad in
        ["", "on start {}", "entities = 3", "entities = [{}]", "[entities]\na = 3", "[entities.a]\nShpe = {}"]
    {
        assert!(other.scene().paste(bad).is_err(), "{bad}");
    }
}

#[test]
fn components_and_groups_come_and_go() {
    let mut yard = Yard::new("[entities.a]\ngraphs = \"graphs/spin.wire\"\n");
    yard.edit(|scene| scene.set_in_group(scene.roots(), " coins ", true));
    yard.edit(|scene| scene.add_component(scene.roots(), component(scene, "Health")));
    let wanted = "[entities.a]\nShape = { box = [1, 1, 1] }\nBody = {}\nHealth = {}\ngroups = [\"coins\"]\ngraphs = \"graphs/spin.wire\"\n";
    assert_eq!(yard.edit(|scene| scene.add_component(scene.roots(), component(scene, "Body"))), wanted);
    yard.edit(|scene| scene.set_in_group(scene.roots(), "coins", false));
    let wanted = "[entities.a]\nHealth = {}\ngraphs = \"graphs/spin.wire\"\n";
    assert_eq!(yard.edit(|scene| scene.remove_component(scene.roots(), component(scene, "Shape"))), wanted);
}

#[test]
fn graphs_are_attached_given_values_and_detached() {
    let mut yard = Yard::new("# The yard.\n\n[entities.a]\ngraphs = [\n  \"graphs/spin.wire\", # turns\n]\n");
    let set = |value: f32| {
        move |scene: &Scene| {
            Holder::Entities(scene, scene.roots()).set_parameter(DOOR, 0, Some(&Value::Float(value)))
        }
    };
    yard.edit(|scene| Holder::Entities(scene, scene.roots()).attach("graphs/door.wire"));
    assert!(yard.edit(set(3.5)).ends_with("# turns\n  { use = \"graphs/door.wire\", speed = 3.5 },\n]\n"));
    assert!(yard.edit(set(2.0)).ends_with("# turns\n  \"graphs/door.wire\",\n]\n"));
    yard.edit(|scene| Holder::Entities(scene, scene.roots()).detach(DOOR));
    yard.make(|project| Ok(Holder::Level(&Scene::new(project, LEVEL)).new_graph(project, "a rule")?.0));
    let wanted = "# The yard.\n\ngraphs = [\"graphs/a rule.wire\"]\ngravity = [0, -1.6, 0]\n\n\
        [entities.a]\ngraphs = [\n  \"graphs/spin.wire\", # turns\n]\n";
    assert_eq!(yard.edit(|scene| scene.set_gravity(Vec3::new(0.0, -1.6, 0.0))), wanted);
    let settings = yard.make(|project| Holder::Game(project).attach("graphs/spin.wire"));
    assert!(settings.contains("start = \"main\"\ngraphs = [\"graphs/spin.wire\"]\n\n[components"));
}

#[test]
fn one_of_two_uses_of_a_graph_is_detached() {
    let uses = ["{ use = \"graphs/door.wire\", speed = 1 }", "{ use = \"graphs/door.wire\", speed = 7 }"];
    for nth in 0..2 {
        let mut yard = Yard::new(&format!("graphs = [{}]\n", uses.join(", ")));
        let text = yard.edit(|scene| Holder::Level(scene).detach(Attached { graph: 0, nth }));
        assert_eq!(text, format!("graphs = [{}]\n", uses[1 - nth]));
    }
}

#[test]
fn a_level_with_errors_can_be_edited_but_one_that_is_not_toml_cannot() {
    let mut yard = Yard::new("[entities.a]\nShape = { glow = \"very\", shine = 1 }\n");
    let scene = yard.scene();
    let (shape, glow) = field(&scene, "Shape.glow");
    yard.0.apply(scene.set_field(shape, glow, &[(scene.roots()[0], Value::Float(1.0))]).unwrap());
    assert_eq!(yard.text(LEVEL), "[entities.a]\nShape = { glow = 1, shine = 1 }\n");
    let scene = Yard::new("[entities.a").scene();
    assert!(!scene.is_readable());
    assert!(scene.add(&NewEntity::Empty, Vec3::ZERO, None).unwrap_err().0.contains("cannot be read"));
}
