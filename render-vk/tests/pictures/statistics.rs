use glam::Vec3;
use wirework_render_vk::{Material, Quality};

use crate::stage::Stage;

#[test]
fn passes_are_timed_when_asked_and_draws_are_counted() {
    let began = std::time::Instant::now();
    let mut stage = Stage::new(Quality::High);
    let draw = |stage: &mut Stage| {
        (0..3).for_each(|_| stage.draw());
        stage.renderer.statistics()
    };
    let empty = draw(&mut stage);
    assert!(empty.passes.is_empty() && empty.bytes > 0);

    stage.add(stage.sphere, Vec3::ZERO, Vec3::ONE, Material::default());
    stage.renderer.time_passes(true);
    let timed = draw(&mut stage);
    let (names, times): (Vec<_>, Vec<_>) = timed.passes.into_iter().unzip();
    assert_eq!(
        names,
        [
            "uploads",
            "sun shadows",
            "scene",
            "ambient occlusion",
            "resolve",
            "tone and grade",
            "finish and overlay"
        ]
    );
    assert!(
        (1e-6..began.elapsed().as_secs_f64())
            .contains(&times.iter().sum::<std::time::Duration>().as_secs_f64()),
        "{times:?}"
    );
    assert!(timed.draws > empty.draws && timed.triangles > empty.triangles + 100);
}
