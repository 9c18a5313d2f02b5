//! Water, and scattered plants.

use glam::Vec3Swizzles;
use wirework_ecs::{Vec2, Vec3};
use wirework_sim::{Lands, Session};

use crate::fixture::*;
use crate::navigation::walker;
use crate::terrain::plain;

fn scatter(settings: &str) -> String {
    format!("[entities.wood]\nScatter = {{ area = [90, 90], {settings} }}\n")
}

/// The foot of each.
fn feet(game: &mut Session) -> Vec<Vec3> {
    let wood = entity(game, "wood");
    let lands = Lands::of(game.simulation().world(), game.simulation().game().names());
    lands.thicket(wood, &lands.plots()).unwrap().plants.iter().map(|it| it.position).collect()
}

#[test]
fn water_is_a_trigger_under_its_entity() {
    let pond = "[entities.pond]\nTransform.position = [0, 2, 0]\nWater = { area = [10, 4], depth = 3 }\ngraphs = 'graphs/main.wire'\n[entities.stone]\nTransform.position = [4, 4, 0]\nShape.box = 0.2\nBody = {}";
    let mut game = plain(
        "seed = 1",
        pond,
        "on trigger_enter(other) { if other == find(\"stone\") { log(round(position_of(other).y)) } }",
    );
    assert_eq!(run(&mut game, 90), ["2"]);
    assert_eq!(
        ["4, 0.5, 1", "4, 2.5, 1", "4, 0.5, 3"]
            .map(|it| value(&mut game, &format!("water_over(vec3({it}))"))),
        ["1.5", "0", "0"]
    );
}

#[test]
fn plants_keep_their_spacing_and_clump_as_asked() {
    let empty_squares = |clumping: f32| {
        let all = feet(&mut plain(
            "seed = 1",
            &scatter(&format!("count = 600, spacing = 1.2, patch = 20, clumping = {clumping}")),
            "",
        ));
        assert!(all.len() == 600 && all.iter().all(|it| it.abs().max_element() <= 45.0));
        assert!(all.iter().enumerate().all(|(nth, a)| all[..nth].iter().all(|b| a.distance(*b) >= 1.2)));
        (0..81)
            .filter(|&nth| {
                all.iter().all(|it| ((it.x + 45.0) / 10.0) as i32 + 9 * ((it.z + 45.0) / 10.0) as i32 != nth)
            })
            .count()
    };
    assert!(empty_squares(0.0) < 2 && empty_squares(1.0) > 10);
    let crowded = feet(&mut plain("seed = 1", &scatter("count = 600, spacing = 20, clumping = 0"), ""));
    assert!((10..30).contains(&crowded.len()));
}

#[test]
fn plants_keep_off_water_paths_cliffs_and_levelled_ground_unless_they_are_let() {
    let strokes =
        "rock_from = 89, strokes = ['lower 12 2: -25 -25', 'path 4 1: 25 -45, 25 45', 'raise 10 20: -25 25']";
    let around = "[entities.pond]\nTransform.position = [-25, -0.5, -25]\nWater = { area = [30, 30] }\n[entities.hut]\nLevelling = { margin = 6 }\n";
    let places: [fn(Vec2) -> bool; 4] = [
        |it| it.distance(Vec2::splat(-25.0)) < 7.0,
        |it| (it.x - 25.0).abs() < 2.0,
        |it| (2.5..7.5).contains(&it.distance(Vec2::new(-25.0, 25.0))),
        |it| it.abs().max_element() < 6.0,
    ];
    for (settings, wanted) in [
        ("seed = 1", [false; 4]),
        ("in_water = true, keeps_off = 'nothing', steepest = 90", [true, true, true, false]),
    ] {
        let all = feet(&mut plain(
            strokes,
            &(scatter(&format!("count = 5000, spacing = 0, clumping = 0, {settings}")) + around),
            "",
        ));
        assert_eq!(places.map(|is_in| all.iter().any(|it| is_in(it.xz()))), wanted, "{settings}");
    }
}

#[test]
fn plants_are_placed_again_when_the_ground_changes_and_those_elsewhere_stay() {
    let graph = "on start { wait(0.1); sculpt(vec3(20, 0, 0), \"raise\", radius: 20, amount: 3); sculpt(vec3(-20, 0, 0), \"dirt\", radius: 10) }";
    let mut game = plain("seed = 1", &scatter("count = 300, clumping = 0, solid = true"), graph);
    let before = feet(&mut game);
    assert_eq!(run(&mut game, 10), [""; 0]);
    let after = feet(&mut game);
    assert!(
        after.iter().all(|it| it.distance(Vec3::X * -20.0) > 5.0)
            && before.iter().filter(|it| after.contains(it)).count() > 220
    );
    let Vec3 { x, y, z } = after.into_iter().max_by(|a, b| a.y.total_cmp(&b.y)).unwrap();
    assert!(y > 2.5);
    let hit = format!("raycast(from: vec3({x} - 1, {y} + 2.5, {z}), direction: vec3(1, 0, 0))");
    assert_eq!(value(&mut game, &format!("{hit}.entity")), "wood");
    assert_near(&mut game, &format!("{hit}.distance"), 0.7, 0.12);
}

#[test]
fn a_walker_finds_its_way_through_a_solid_wood_on_hills() {
    let wood = scatter("count = 900, spacing = 1.8, clumping = 0, solid = true").replace("90, 90", "30, 90");
    let entities = format!(
        "[entities.land]\nTerrain = {{ size = 80, cells = 80, height = 3 }}\n{wood}{}",
        walker("it", [-20.0, 3.0, 0.0], 0.6)
    );
    let mut game = level(
        &entities,
        "on start { wait(1); let trip = walk_to(find(\"it\"), ground_at(vec3(20, 0, 0)).point); log(trip.arrived) }",
    );
    assert_eq!(run(&mut game, 900), ["true"]);
}

#[test]
fn a_snapshot_is_no_larger_for_more_cells_or_plants() {
    let bytes = |cells: u32, count: u32| {
        let mut game = level(
            &format!(
                "[entities.land]\nTerrain.cells = {cells}\n{}",
                scatter(&format!("count = {count}, spacing = 0, solid = true"))
            ),
            "",
        );
        run(&mut game, 2);
        game.simulation().snapshot().unwrap().to_bytes().len()
    };
    let (small, large) = (bytes(8, 2), bytes(512, 16_000));
    assert!(large < small + 16 && large < 4000, "{small} {large}");
}
