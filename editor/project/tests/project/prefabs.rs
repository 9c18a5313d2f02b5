//! Linked prefabs: making, overriding, applying, reverting and unlinking.

use wirework_ecs::{Value, Vec3};
use wirework_project::{Attached, Holder, NewEntity, Override, Scene};

use crate::yard::{CAR, GARAGE, LEVEL, Yard, component, field, named};

const ONE_CAR: &str = "[entities.a]\nprefab = \"prefabs/car.toml\"\n";
const HOME: &str = r#"[entities.home]
prefab = "prefabs/garage.toml"

[entities.home.children.parked.children.wheel]
Shape = { metallic = 1 } # chrome

[entities.flag]
parent = "home/parked/wheel"
Health = { ally = "home/parked/wheel" }
"#;

#[test]
fn an_entity_and_its_children_become_a_prefab_and_a_copy_of_it() {
    let mut yard = Yard::new(
        r#"[entities.camera]
Camera = { follow = "hat" }

[entities.bob]
Transform = { position = [1, 2, 3], rotation = [0, 90, 0], scale = 2 }
# Knows the camera.
Health = { ally = "camera", points = 5 }

[entities.hat] # felt
parent = "bob"
Health = { ally = "bob" }
"#,
    );
    yard.make(|project| {
        let scene = Scene::new(project, LEVEL);
        scene.make_prefab(project, named(&scene, ["bob"])[0], "guard")
    });
    let prefab = r#"[entities.bob]
Transform = { rotation = [0, 90, 0], scale = 2 }
# Knows the camera.
Health = { ally = "", points = 5 }

[entities.hat] # felt
parent = "bob"
Health = { ally = "bob" }
"#;
    let level = r#"[entities.camera]
Camera = { follow = "bob/hat" }

[entities.bob]
prefab = "prefabs/guard.toml"
Transform = { position = [1, 2, 3], rotation = [0, 90, 0] }
Health = { ally = "camera" }
"#;
    assert_eq!((yard.text("prefabs/guard.toml"), yard.text(LEVEL)), (prefab, level));
    let scene = yard.scene();
    let refusal = scene.apply(&scene.overrides_of_copy(named(&scene, ["bob"])[0])).unwrap_err();
    assert!(refusal.0.contains("outside the copy"));
}

#[test]
fn a_copy_stores_only_what_differs_and_its_place_is_no_override() {
    let mut yard = Yard::new(ONE_CAR);
    yard.set("a/wheel", "Shape.size", Value::Vec3(Vec3::splat(0.7)));
    yard.edit(|scene| scene.remove_component(&named(scene, ["a"]), component(scene, "Body")));
    yard.edit(|scene| Holder::Entities(scene, &named(scene, ["a"])).detach(Attached { graph: 0, nth: 0 }));
    let wanted = "without = [\"Body\", \"graphs/door.wire\"]\nTransform = { position = [1, 0, 0] }\n\n\
        [entities.a.children.wheel]\nShape = { size = [0.7, 0.7, 0.7] }\n";
    assert_eq!(yard.set("a", "Transform.position", Value::Vec3(Vec3::X)), format!("{ONE_CAR}{wanted}"));
    assert_eq!(yard.scene().overrides_of_copy(yard.scene().roots()[0]).len(), 3);

    yard.set("a/wheel", "Shape.size", Value::Vec3(Vec3::splat(0.5)));
    let reverted = yard.edit(|scene| scene.revert(&scene.overrides_of_copy(scene.roots()[0])));
    assert_eq!(reverted, format!("{ONE_CAR}Transform = {{ position = [1, 0, 0] }}\n"));
    assert_eq!(yard.text("prefabs/car.toml"), CAR);
}

#[test]
fn applying_changes_every_copy_that_has_no_value_of_its_own() {
    let others = "\n[entities.b]\nprefab = \"prefabs/car.toml\"\n\n[entities.c]\nprefab = \"prefabs/car.toml\"\nchildren.wheel.Shape.glow = 9\n";
    let mut yard = Yard::new(&format!("{ONE_CAR}{others}"));
    yard.set("a/wheel", "Shape.glow", Value::Float(2.0));
    yard.set("a", "Body.bounce", Value::Float(0.5));
    yard.edit(|scene| {
        Holder::Entities(scene, &named(scene, ["a"])).set_parameter(
            Attached { graph: 0, nth: 0 },
            0,
            Some(&Value::Float(4.0)),
        )
    });
    yard.edit(|scene| scene.add_component(&named(scene, ["a"]), component(scene, "Health")));

    let (shape, glow) = field(&yard.scene(), "Shape.glow");
    yard.edit(|scene| scene.apply(&[(named(scene, ["a/wheel"])[0], Override::Field(shape, glow))]));
    let scene = yard.scene();
    let glows = named(&scene, ["a/wheel", "b/wheel", "c/wheel"]).map(|wheel| scene.field(wheel, shape, glow));
    assert_eq!(glows, [2.0, 2.0, 9.0].map(|glow| Some(Value::Float(glow))));
    assert_eq!(scene.overrides_of_copy(scene.roots()[0]).len(), 3);

    assert_eq!(
        yard.edit(|scene| scene.apply(&scene.overrides_of_copy(scene.roots()[0]))),
        format!("{ONE_CAR}{others}")
    );
    let car = CAR
        .replace("Body = {}\n", "Body = { bounce = 0.5 }\nHealth = {}\n")
        .replace("\"wheel\" }", "\"wheel\", speed = 4 }")
        .replace("sphere = 0.5", "sphere = 0.5, glow = 2");
    assert_eq!(yard.text("prefabs/car.toml"), car);
}

#[test]
fn an_override_deep_in_a_copy_is_applied_to_the_outer_prefab() {
    let mut yard = Yard::new(HOME);
    yard.edit(|scene| scene.apply(&scene.overrides_of_copy(scene.roots()[0])));
    assert_eq!(yard.text("prefabs/garage.toml"), GARAGE.replace("glow = 1", "metallic = 1, glow = 1"));
    assert_eq!(yard.text("prefabs/car.toml"), CAR);
    assert_eq!(yard.scene().overrides_of_copy(yard.scene().roots()[0]), []);
}

#[test]
fn unlinking_keeps_every_value_and_leaves_inner_prefabs_linked() {
    let mut yard = Yard::new(HOME);
    let wanted = r#"[entities.home]

[entities.flag]
parent = "parked/wheel"
Health = { ally = "parked/wheel" }

[entities.parked]
prefab = "prefabs/car.toml"
parent = "home"

[entities.parked.children.wheel]
Shape = { metallic = 1, glow = 1 } # chrome
"#;
    assert_eq!(yard.edit(|scene| scene.unlink(&named(scene, ["home/parked"]))), wanted);
    let wanted = r#"[entities.parked]
parent = "home"
Shape = { box = [2, 1, 4] }
Body = {}
graphs = [{ use = "graphs/door.wire", key = "wheel" }]

[entities.wheel]
parent = "parked"
Transform = { position = [1, -0.5, 0] }
Shape = { sphere = 0.5, metallic = 1, glow = 1 } # chrome
"#;
    assert!(
        yard.edit(|scene| scene.unlink(&named(scene, ["parked"]))).ends_with(wanted),
        "{}",
        yard.text(LEVEL)
    );
}

#[test]
fn deleting_a_prefab_leaves_its_copies_in_every_file() {
    let mut yard = Yard::new(HOME);
    yard.make(|project| project.delete_prefab("prefabs/car.toml"));
    assert!(yard.0.text("prefabs/car.toml").is_none());
    let scene = yard.scene();
    let [wheel, flag] = named(&scene, ["home/wheel", "flag"]);
    let values = ["Shape.metallic", "Shape.glow"]
        .map(|path| field(&scene, path))
        .map(|(id, at)| scene.field(wheel, id, at));
    assert_eq!(values, [Some(Value::Float(1.0)), Some(Value::Float(1.0))]);
    assert_eq!(scene.world().parent(flag), Some(wheel));
}

#[test]
fn deleting_a_prefab_s_child_clears_what_its_copies_say_of_it() {
    let mut yard = Yard::new(HOME);
    let scene = yard.scene();
    assert!(scene.delete(&named(&scene, ["home/parked"])).unwrap_err().0.contains("comes with its prefab"));
    yard.make(|project| {
        let car = Scene::new(project, "prefabs/car.toml");
        car.delete(&named(&car, ["wheel"]))
    });
    assert!(!yard.text("prefabs/garage.toml").contains("wheel"));
    assert!(
        yard.text(LEVEL).ends_with("[entities.flag]\nparent = \"home/parked\"\nHealth = {}\n"),
        "{}",
        yard.text(LEVEL)
    );
}

#[test]
fn a_prefab_keeps_one_root_and_cannot_contain_itself() {
    let yard = Yard::new("");
    let car = Scene::new(&yard.0, "prefabs/car.toml");
    for file in ["prefabs/car.toml", "prefabs/garage.toml"] {
        assert!(car.add(&NewEntity::Prefab(file.into()), Vec3::ZERO, None).unwrap_err().0.contains("itself"));
    }
    assert!(car.delete(car.roots()).is_err());
    let edit = car.add(&NewEntity::Empty, Vec3::ZERO, None).unwrap();
    assert_eq!(edit.files[0].1.as_deref(), Some(&*format!("{CAR}\n[entities.empty]\nparent = \"car\"\n")));
}
