//! Ground: its forms, strokes and meshes, and what walks and drives on it.

use std::collections::BTreeMap;

use glam::Vec3Swizzles;
use wirework_assets::model::Picture;
use wirework_ecs::{Vec2, Vec3};
use wirework_land::{Brush, Form, Ground, GroundLayer, Landform, Stroke};
use wirework_sim::{Lands, Session, Simulation, Snapshot, Terrain};

use crate::fixture::*;
use crate::navigation::walker;

fn form(kind: Landform, cells: usize) -> Form<'static> {
    Form { kind, size: 200.0, cells, height: 20.0, roughness: 0.5, seed: 1, picture: None }
}

fn height(ground: &Ground, x: f32, z: f32) -> f32 {
    ground.surface_at(Vec2::new(x, z)).unwrap().0
}

/// Level ground of 100 m, and more.
pub(crate) fn plain(settings: &str, entities: &str, graph: &str) -> Session {
    let mut game = level(
        &format!(
            "[entities.land]\nTerrain = {{ size = 100, cells = 128, height = 0, {settings} }}\n{entities}"
        ),
        graph,
    );
    assert_eq!(run(&mut game, 1), [""; 0]);
    game
}

/// The height that a ray finds the solid ground at.
fn assert_solid_at(game: &mut Session, [x, z]: [f32; 2], wanted: f32) {
    assert_near(
        game,
        &format!("raycast(from: vec3({x}, 50, {z}), direction: vec3(0, -1, 0)).point.y"),
        wanted,
        0.03,
    );
}

#[test]
fn each_kind_has_its_shape_at_any_detail_and_another_for_each_seed() {
    let spots = [[0.0, 0.0], [55.0, 0.0], [0.0, 98.0]];
    for (kind, wanted) in [
        (Landform::Field, [-0.01..0.01, -3.0..3.0, -3.0..3.0]),
        (Landform::Hills, [-0.01..0.01, -20.0..20.0, -20.0..20.0]),
        (Landform::Valley, [-0.01..0.01, 5.0..25.0, -3.4..8.0]),
        (Landform::Mountain, [14.0..26.0, 2.0..12.0, -1.0..2.0]),
        (Landform::Range, [8.0..26.0, 8.0..26.0, -1.0..3.0]),
        (Landform::Crater, [-0.5..0.5, 8.0..26.0, -1.0..2.0]),
        (Landform::Island, [8.0..28.0, -1.0..4.0, -4.6..-2.0]),
        (Landform::Plateau, [19.0..21.0, 2.0..21.0, -1.0..1.0]),
    ] {
        let [coarse, fine, other] =
            [form(kind, 32), form(kind, 128), Form { seed: 2, ..form(kind, 32) }].map(|it| it.make());
        let found = spots.map(|[x, z]| height(&fine, x, z));
        assert!(found.iter().zip(&wanted).all(|(it, range)| range.contains(it)), "{kind:?}: {found:?}");
        assert!(
            (height(&coarse, 25.0, -50.0) - height(&fine, 25.0, -50.0)).abs() < 1e-3 && coarse != other,
            "{kind:?}"
        );
    }
}

#[test]
fn a_picture_s_brightness_is_height_with_no_steps() {
    let pixels = (0..64).flat_map(|nth: u8| [nth / 8 * 32; 4]).collect();
    let picture = Picture { size: [8, 8], pixels, ..Picture::default() };
    let ground = Form { picture: Some(&picture), ..form(Landform::Picture, 64) }.make();
    for z in (-70..70).map(|it| it as f32) {
        assert!((height(&ground, 30.0, z) - 20.0 * 224.0 / 255.0 * (z + 100.0) / 200.0).abs() < 0.01, "{z}");
    }
}

#[test]
fn each_brush_does_its_work_and_none_past_its_radius() {
    let hills = Form { roughness: 1.0, ..form(Landform::Mountain, 200) }.make();
    let after = |text: &str| {
        let (mut ground, stroke) = (hills.clone(), text.parse::<Stroke>().unwrap());
        assert_eq!(stroke.to_string(), text);
        ground.brush(&stroke);
        assert_eq!(
            [height(&ground, 0.0, 10.0), height(&ground, 31.0, 0.0)],
            [height(&hills, 0.0, 10.0), height(&hills, 31.0, 0.0)]
        );
        ground
    };
    let rise = |text: &str| height(&after(text), 10.0, 0.0) - height(&hills, 10.0, 0.0);
    assert!(
        (rise("raise 10 1.5: -20 0, 20 0, -20 0") - 1.5).abs() < 1e-4
            && (rise("lower 10 2: 10 0") + 2.0).abs() < 1e-4
    );
    assert!((height(&after("flatten 10 7.25: 0 0, 20 0"), 10.0, 3.0) - 7.25).abs() < 1e-4);
    let bumps = |it: &Ground| {
        (-15..15)
            .map(|x| x as f32)
            .map(|x| (height(it, x - 1.0, 0.0) + height(it, x + 1.0, 0.0) - 2.0 * height(it, x, 0.0)).abs())
            .sum::<f32>()
    };
    assert!(bumps(&after("smooth 10 1: -20 0, 20 0")) < bumps(&hills) / 4.0);
}

#[test]
fn a_stroke_that_cannot_be_read_is_named_and_the_rest_are_made() {
    for (text, cause) in [
        ("dig 3 1: 0 0", "there is no brush `dig`"),
        ("raise 3 1", "no `:`"),
        ("raise 3: 0 0", "`3` is not a radius and an amount"),
        ("raise 3 1: 0,5 2", "`0` is not a point's X and Z"),
        ("raise 3 NaN: 0 0", "is not a radius"),
        ("raise 0 1: 0 0", "more than 0"),
    ] {
        let entities = format!(
            "[entities.land]\nTerrain = {{ height = 0, cells = 50, strokes = ['{text}', ' Raise  8  2 :0 0'] }}"
        );
        let loaded = load(&[("levels/main.toml", &format!("graphs = 'graphs/main.wire'\n{entities}"))]);
        let said: Vec<String> = loaded.problems.iter().map(ToString::to_string).collect();
        assert!(
            matches!(&said[..], [only] if only.contains("its stroke 1 cannot be read") && only.contains(cause)),
            "{said:?}"
        );
        assert_near(&mut level(&entities, ""), "ground_at(vec3(0, 0, 0)).height", 2.0, 1e-3);
    }
    let endless = format!(
        "[entities.land]\nTerrain = {{ height = 0, cells = 64, strokes = ['raise 900 1: {}0 0'] }}",
        "0 0,".repeat(480_000)
    );
    assert!(
        load(&[("levels/main.toml", &endless)])
            .problems
            .iter()
            .any(|it| it.to_string().contains("too much to do"))
    );
}

#[test]
fn a_stroke_changes_only_the_chunks_that_it_reaches() {
    let mut ground = form(Landform::Hills, 256).make();
    for (stroke, wanted) in [
        ("raise 5 1: 25 25", vec![10]),
        ("path 5 1: 25 25, 60 25", vec![10, 11]),
        ("lower 2 1: 0 0", vec![5, 6, 9, 10]),
    ] {
        let before = ground.chunks();
        ground.brush(&stroke.parse().unwrap());
        let changed =
            ground.chunks().into_iter().zip(before).enumerate().filter(|(_, (new, old))| new.key != old.key);
        assert_eq!(changed.map(|it| it.0).collect::<Vec<_>>(), wanted, "{stroke}");
    }
}

#[test]
fn chunks_meet_with_no_crack_whatever_their_levels_of_detail() {
    let (ground, terrain) = (form(Landform::Range, 160).make(), Terrain::default());
    let meshes: Vec<_> =
        ground.chunks().iter().map(|it| ground.mesh(it, &terrain.zones(), &terrain.palette())).collect();
    assert!(
        meshes.len() == 9
            && meshes
                .iter()
                .all(|it| it.simpler.len() == 4 && it.simpler[3].indices.len() < it.indices.len() / 10)
    );
    for shift in 0..5 {
        // An edge that two triangles share is run along once each way.
        let (mut open, mut area) = (BTreeMap::<_, i32>::new(), 0.0);
        for (nth, mesh) in meshes.iter().enumerate() {
            let indices =
                ((nth * 2 + shift) % 5).checked_sub(1).map_or(&mesh.indices, |it| &mesh.simpler[it].indices);
            for [a, b, c] in indices
                .as_chunks()
                .0
                .iter()
                .map(|it: &[u32; 3]| it.map(|it| mesh.corners[it as usize].position))
            {
                area += f64::from((b - a).cross(c - a).y) / 2.0;
                for ends in
                    [[a, b], [b, c], [c, a]].map(|it| it.map(|it| (it + 0.0).to_array().map(f32::to_bits)))
                {
                    *open.entry([ends[0].min(ends[1]), ends[0].max(ends[1])]).or_default() +=
                        if ends[0] < ends[1] { 1 } else { -1 };
                }
            }
        }
        assert_eq!(open.values().filter(|&&it| it != 0).count(), 4 * 160, "only its rim is open");
        assert!((area - 40_000.0).abs() < 0.1);
    }
}

#[test]
fn the_ground_that_is_drawn_is_the_solid_one_and_the_one_that_nodes_and_the_editor_find() {
    let entities = "[entities.land]\nTransform = { position = [7, 3, -4], rotation = [0, 30, 0] }\nTerrain = { kind = 'crater', cells = 128, roughness = 1 }";
    let mut game = level(entities, "");
    run(&mut game, 1);
    let simulation = game.simulation();
    let (plot, mut random) = (
        Lands::of(simulation.world(), simulation.game().names()).plots().remove(0),
        fastrand::Rng::with_seed(1),
    );
    for chunk in plot.land.ground.chunks() {
        let mesh = plot.land.ground.mesh(&chunk, &plot.zones, &Terrain::default().palette());
        for _ in 0..25 {
            let [a, b, c] =
                random.choice(mesh.triangles()).unwrap().map(|it| mesh.corners[it as usize].position);
            let drawn @ Vec3 { x, y, z } = plot.place.transform_point(a * 0.2 + b * 0.3 + c * 0.5);
            assert_near(
                &mut game,
                &format!("raycast(from: vec3({x}, 50, {z}), direction: vec3(0, -1, 0)).point.y"),
                y,
                2e-3,
            );
            assert_near(&mut game, &format!("ground_at(vec3({x}, 0, {z})).height"), y, 2e-3);
            assert_near(
                &mut game,
                &format!("ground_at(vec3({x}, 0, {z})).slope"),
                (b - a).cross(c - a).angle_between(Vec3::Y).to_degrees(),
                0.1,
            );
            let way = Vec3::new(0.1, -1.0, 0.2).normalize();
            assert!((plot.cast_ray(drawn - way * 40.0, way).unwrap() - 40.0).abs() < 0.01);
        }
    }
    assert_eq!(value(&mut game, "ground_at(vec3(500, 0, 0)).found"), "false");
}

#[test]
fn layers_follow_height_slope_and_paint() {
    let strokes = "['raise 20 6: -25 0', 'lower 20 3: 25 0', 'raise 3 9: 0 30', 'path 3 1: 0 -40, 0 -10', 'mud 2 1: 0 -20', 'erase 4 1: 0 -35']";
    let mut game = plain(&format!("sand_below = -2, snow_above = 2.5, strokes = {strokes}"), "", "");
    let spots = ["0, 0, 0", "-25, 0, 0", "25, 0, 0", "1.6, 0, 30", "0, 0, -12", "0, 0, -20", "0, 0, -35"];
    let layers = spots.map(|it| value(&mut game, &format!("ground_at(vec3({it})).layer")));
    assert_eq!(layers, ["grass", "snow", "sand", "rock", "path", "mud", "grass"]);
}

#[test]
fn a_character_and_a_car_cross_chunks_with_no_bump() {
    let car = crate::vehicles::car("car", [0.0, 60.0], "Vehicle = {}").replace("0.65", "4");
    let entities = format!(
        "[entities.land]\nTerrain = {{ size = 140, height = 5, roughness = 0, cells = 448 }}\n{car}{}",
        walker("it", [60.0, 3.0, 3.0], 0.6)
    );
    let mut game = level(
        &entities,
        "on start { wait(2); loop { drive(find(\"car\"), throttle: 0.4); walk(find(\"it\"), vec3(-1, 0, 0.1)); wait(0) } }",
    );
    run(&mut game, 180);
    let (mut clearances, mut ends) = ([const { Vec::new() }; 2], [Vec2::ZERO; 2]);
    let both = ["it", "car"].map(|it| entity(&mut game, it));
    for _ in 0..1200 {
        assert_eq!(run(&mut game, 1), [""; 0]);
        let lands = Lands::of(game.simulation().world(), game.simulation().game().names());
        for (nth, at) in
            both.map(|it| lands.place(it).position).into_iter().enumerate().filter(|it| it.1.z > -60.0)
        {
            clearances[nth].push(at.y - lands.plots()[0].surface_at(at).unwrap().0.y);
            ends[nth] = at.xz();
        }
    }
    // A chunk is 20 m wide.
    assert!(ends[0].x < -30.0 && ends[1].y < -50.0, "{ends:?}");
    let jolts = clearances.map(|all| all.array_windows().map(|[a, b]| (b - a).abs()).fold(0.0, f32::max));
    assert!(jolts.iter().all(|&it| it < 0.005), "{jolts:?}");
}

#[test]
fn ground_is_level_under_what_asks_and_comes_back_when_that_goes() {
    let hut = "[entities.hut]\nTransform = { position = [10, 4, 0], rotation = [0, 90, 0] }\nShape.box = [10, 2, 2]\nLevelling = { margin = 0.5, ease = 4 }";
    let steps = "def it = find(\"hut\")\non start { wait(0.1); move_by(it, vec3(-30, 0, 0), seconds: 0); wait(0.1); hide(it); wait(0.1); show(it); wait(0.1); destroy(it) }";
    let mut game = plain("seed = 1", hut, steps);
    for (at, wanted) in [([10.0, 5.4], 2.98), ([11.4, 0.0], 2.98), ([17.5, 0.0], 0.0), ([10.0, 11.5], 0.0)] {
        assert_solid_at(&mut game, at, wanted);
    }
    for wanted in [2.98, 0.0, 2.98, 0.0] {
        assert_eq!(run(&mut game, 7), [""; 0]);
        assert_solid_at(&mut game, [10.0, 0.0], 0.0);
        assert_solid_at(&mut game, [-20.0, 0.0], wanted);
    }
}

#[test]
fn a_crater_that_a_graph_digs_takes_what_was_asleep_there_and_outlasts_a_snapshot_and_a_save() {
    let graph = "on start { wait(2); sculpt(vec3(0, 0, 0), \"lower\", radius: 9, amount: 2); wait(2); save_game(); load_game() }";
    let mut game = plain(
        "seed = 1",
        "[entities.box]\nTransform.position = [0, 0.5, 0]\nShape.box = 1\nBody = {}",
        graph,
    );
    assert_eq!(run(&mut game, 130), [""; 0]);
    let bytes = game.simulation().snapshot().unwrap().to_bytes();
    let mut twins = [
        game.simulation().clone(),
        Simulation::restore(game.simulation().game().clone(), Snapshot::from_bytes(&bytes).unwrap()).unwrap(),
    ];
    twins.iter_mut().for_each(|it| (0..60).for_each(|_| it.tick(&Default::default())));
    assert_eq!(twins[0].hash(), twins[1].hash());
    assert_eq!(run(&mut game, 150), [""; 0]);
    assert_near(&mut game, "position_of(find(\"box\")).y", -1.47, 0.05);
    assert_solid_at(&mut game, [4.5, 0.0], -1.0);
}

#[test]
fn what_starts_under_the_ground_is_warned_of() {
    let entities = format!(
        "[entities.land]\nTerrain = {{ kind = 'plateau', cells = 32 }}\n{}",
        walker("it", [0.0; 3], 0.6)
    );
    assert!(
        load(&[("levels/main.toml", &format!("graphs = 'graphs/main.wire'\n{entities}"))]).problems[0]
            .to_string()
            .contains("m under the terrain")
    );
}

#[test]
fn each_layer_has_one_brush() {
    assert_eq!(Vec::from_iter(Brush::ALL.iter().filter_map(|it| it.layer())), GroundLayer::ALL);
}
