//! What an editor needs: the scene among 2D panels, a scene that is kept, and lines in it.

use glam::Vec3;
use wirework_render_vk::{Camera, Color, Line, Rect};

use crate::stage::*;

const RED: [i32; 3] = [255, 0, 0];

#[test]
fn the_scene_covers_what_was_drawn_before_its_mark_and_not_what_came_after() {
    for quality in QUALITIES {
        let mut stage = Stage::new(quality);
        stage.viewport = Some(Rect::new(40.0, 20.0, 100.0, 80.0));
        let bare = stage.shoot();
        stage.canvas.rect(Rect::new(0.0, 0.0, 192.0, 128.0), 0.0, Color::hex(0xff0000));
        stage.canvas.scene();
        stage.canvas.rect(Rect::new(100.0, 0.0, 92.0, 50.0), 0.0, Color::hex(0x0000ff));
        let shot = stage.shoot();
        assert_eq!(
            [shot.pixel(20, 60), shot.pixel(120, 30), shot.pixel(170, 30)],
            [RED, [0, 0, 255], [0, 0, 255]]
        );
        assert_eq!([shot.pixel(60, 30), shot.pixel(120, 80)], [bare.pixel(60, 30), bare.pixel(120, 80)]);

        stage.canvas.clear();
        stage.canvas.rect(Rect::new(0.0, 0.0, 192.0, 128.0), 0.0, Color::hex(0xff0000));
        assert_eq!(stage.shoot().pixel(60, 30), RED);
    }
}

#[test]
fn a_scene_is_kept_until_its_revision_or_its_size_changes() {
    for quality in QUALITIES {
        let mut stage = Stage::new(quality);
        stage.revision = Some(1);
        let empty = stage.shoot();
        stage.add_box(Vec3::ZERO, Vec3::splat(2.0), matt(0x20c020));
        (0..3).for_each(|_| stage.draw());
        assert!(stage.shoot().pixels().eq(empty.pixels()));

        stage.revision = Some(2);
        let green = stage.shoot().pixel(96, 64);
        assert!(gap(green, empty.pixel(96, 64)) > 30);

        stage.instances.clear();
        stage.viewport = Some(Rect::new(10.0, 10.0, 172.0, 108.0));
        assert!(gap(stage.shoot().pixel(96, 64), green) > 30);
    }
}

#[test]
fn a_line_shows_on_a_surface_and_is_hidden_or_faint_behind_one() {
    for quality in QUALITIES {
        let mut stage = Stage::new(quality);
        stage.camera = Camera::looking_at(Vec3::new(0.0, 1.5, 5.0), Vec3::ZERO);
        stage.add_floor(matt(0x808080));
        stage.add_box(Vec3::new(0.0, 0.5, 1.0), Vec3::ONE, matt(0x20c020));
        let bare = stage.shoot();
        let line = |ends| Line { ends, colors: [Color::hex(0xff0000); 2], width: 3.0, hidden: 0.0 };
        // The second passes behind the camera, and the third is nonsense.
        stage.lines = [
            [Vec3::X * -9.0, Vec3::X * 9.0],
            [Vec3::new(2.0, 0.0, -9.0), Vec3::new(2.0, 0.0, 90.0)],
            [Vec3::NAN; 2],
        ]
        .map(line)
        .into();
        let shot = stage.shoot();
        assert_near(shot.at(Vec3::X * -2.0), RED, 2);
        assert_near(shot.at(Vec3::new(2.0, 0.0, 1.0)), RED, 2);
        assert_eq!(shot.at(Vec3::ZERO), bare.at(Vec3::ZERO));
        assert_eq!(shot.at(Vec3::new(-2.0, 0.0, 1.0)), bare.at(Vec3::new(-2.0, 0.0, 1.0)));

        stage.lines[0].hidden = 0.3;
        let faint = stage.shoot().at(Vec3::ZERO);
        assert!(gap(faint, bare.at(Vec3::ZERO)) > 20 && gap(faint, RED) > 20, "{faint:?}");
    }
}
