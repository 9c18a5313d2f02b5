//! Buttons that take the editor's view to a selected camera, and the camera to the view.

use imgui::Ui;
use wirework_ecs::Transform;
use wirework_project::Scene;
use wirework_sim::{Camera, CameraKind};

use super::sight::Survey;
use super::steering::Steering;
use super::toolbar::divider;
use crate::request::Request;
use crate::theme::{Icon, px};
use crate::widgets::icon_button;

pub(super) fn show_camera_tools(
    ui: &Ui,
    scene: &Scene,
    survey: &Survey,
    steering: &mut Steering,
    requests: &mut Vec<Request>,
) {
    let (&[entity], true) = (&survey.selected[..], survey.is_of(scene)) else { return };
    let Some((camera, thing)) = scene.world().get::<Camera>(entity).zip(survey.things.get(entity)) else {
        return;
    };
    divider(ui);
    if icon_button(ui, "viewport/from camera", Icon::Video, "Look from the selected camera", "") {
        steering.glide_to(steering.orbit.with_eye(thing.place.position, thing.place.rotation));
    }
    ui.same_line_with_spacing(0.0, px(2.0));
    // One that follows something is placed by its settings.
    let _placed =
        ui.begin_disabled(camera.kind != CameraKind::Fixed && scene.world().contains(camera.follow));
    if icon_button(
        ui,
        "viewport/camera here",
        Icon::LocateFixed,
        "Put the selected camera where this view is",
        "",
    ) {
        let view = steering.orbit.camera();
        let place = Transform { position: view.position, rotation: view.rotation, ..thing.place };
        requests.push(scene.set_transforms("Place", &[(entity, place)]).into());
    }
}
