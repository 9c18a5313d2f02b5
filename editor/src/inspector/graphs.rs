//! The graphs of entities, of a level or of the game, with their parameters.

use imgui::{StyleVar, Ui};
use wirework_ecs::{Entity, Value};
use wirework_graph::Interface;
use wirework_project::{Attached, FileKind, Holder, Override, Place, Project, short_name};
use wirework_sim::GraphFile;

use super::behaviours::{self, copy_button};
use super::chosen::only;
use super::row::{Deriving, Done, Naming, Row, widest_label};
use crate::dragged::{Dragged, drop_target};
use crate::prompt::Question;
use crate::request::Request;
use crate::theme::{self, Icon, px};
use crate::widgets::{
    button, choice_list, hint, icon_button, labelled, list_popup, list_row_beside, section, tooltip,
};

/// `name` starts the landmarks: `NAME/new graph`, `NAME/graph/coin`, `NAME/graph/coin/speed`.
pub(crate) fn show_graphs(
    ui: &Ui,
    name: &str,
    project: &Project,
    holder: Holder<'_>,
    overrides: &[(Entity, Override)],
    requests: &mut Vec<Request>,
) {
    let group = ui.begin_group();
    if section(ui, &format!("{name}/graphs"), Icon::Workflow, "Graphs") {
        let attached = holder.graphs();
        for &which in &attached {
            let _id = ui.push_id_usize(which.nth);
            show_graph(ui, name, project, holder, which, overrides, requests);
        }
        show_buttons(ui, name, holder, &attached, requests);
    }
    group.end();
    let is_graph =
        |dragged: &Dragged| matches!(dragged, Dragged::File(file) if FileKind::of(file) == FileKind::Graph);
    if let Some(Dragged::File(file)) = drop_target(ui, is_graph) {
        requests.push(holder.attach(&file).into());
    }
}

fn show_graph(
    ui: &Ui,
    name: &str,
    project: &Project,
    holder: Holder<'_>,
    which: Attached,
    overrides: &[(Entity, Override)],
    requests: &mut Vec<Request>,
) {
    let graph = &holder.draft().graphs[which.graph];
    let (noun, label, icon, detail) = match graph.is_built_in {
        true => ("behaviour", Interface::name_of(&graph.file), behaviours::ICON, "built in"),
        false => ("graph", short_name(&graph.file).into(), Icon::SquareArrowOutUpRight, ""),
    };
    let name = format!("{name}/{noun}/{label}");
    if list_row_beside(
        ui,
        &name,
        (icon, theme::ACCENT),
        &label,
        detail,
        false,
        1 + u8::from(graph.is_built_in),
    ) {
        requests.push(Request::Reveal(Place::File(graph.file.to_string())));
    }
    tooltip(ui, &format!("Open {}", graph.file), "");
    ui.same_line_with_spacing(0.0, 0.0);
    if graph.is_built_in {
        copy_button(ui, &format!("{name}/copy"), project, graph, requests);
        ui.same_line_with_spacing(0.0, 0.0);
    }
    let tip = if graph.is_built_in { "Remove this behaviour" } else { "Detach this graph. Its file stays." };
    if icon_button(ui, &format!("{name}/detach"), Icon::X, tip, "") {
        requests.push(holder.detach(which).into());
    }
    if !graph.description.is_empty() {
        hint(ui, &graph.description.replace('\n', " "));
    }
    let scene = match holder {
        Holder::Game(_) => None,
        Holder::Level(scene) | Holder::Entities(scene, _) => Some(scene),
    };
    let widest_label = widest_label(ui, graph.parameters.iter().map(|it| it.name.as_str()));
    for parameter in &graph.parameters {
        let blank = holder.draft().names.environment().default_of(&parameter.ty);
        let given = holder.given(which, parameter.index);
        let last = given.last().copied().flatten();
        let overrides = only(overrides, Override::Parameter(which, parameter.index));
        let shown = last.or(parameter.default.as_ref());
        let unknown = "\nUnless it is set here, the graph works it out as it starts.";
        let row = Row {
            name: &format!("{name}/{}", parameter.name),
            label: &parameter.name,
            widest_label,
            help: &format!("{}{}", parameter.description, if shown.is_none() { unknown } else { "" }),
            ty: &parameter.ty,
            range: None,
            value: shown.unwrap_or(&blank),
            is_mixed: given.iter().any(|other| *other != last),
            is_default: last.is_none() || last == parameter.default.as_ref(),
            is_override: !overrides.is_empty(),
            deriving: Deriving::Never,
        };
        let faded = shown.is_none().then(|| ui.push_style_var(StyleVar::Alpha(0.55)));
        let level = parameter.within.map(|it| &graph.parameters[it]).and_then(|level| {
            match holder.given(which, level.index).pop().flatten().or(level.default.as_ref())? {
                Value::Text(name) => holder.draft().level(name)?.blueprint.as_deref(),
                _ => None,
            }
        });
        let done = row.show(ui, Naming { level, ..Naming::of(holder.draft(), scene) });
        drop(faded);
        let made = match (done, scene) {
            (Some(Done::Changed(change)), _) if change.is_finished => {
                holder.set_parameter(which, parameter.index, Some(&change.on(shown.unwrap_or(&blank))))
            }
            (Some(Done::Reset), _) => {
                holder.set_parameter(which, parameter.index, parameter.default.as_ref())
            }
            (Some(Done::Apply), Some(scene)) => scene.apply(&overrides),
            (Some(Done::Revert), Some(scene)) => scene.revert(&overrides),
            _ => continue,
        };
        requests.push(made.into());
    }
}

fn show_buttons(ui: &Ui, name: &str, holder: Holder<'_>, attached: &[Attached], requests: &mut Vec<Request>) {
    if button(ui, &format!("{name}/new graph"), &labelled(Icon::Plus, "New graph")) {
        requests.push(Request::Ask(Question::Graph(match holder {
            Holder::Game(_) => None,
            Holder::Level(_) => Some(Vec::new()),
            Holder::Entities(scene, all) => {
                Some(all.iter().map(|&entity| scene.name(entity).to_owned()).collect())
            }
        })));
    }
    let tip = match holder {
        Holder::Game(_) => "Makes a graph that runs in every level, and opens it",
        Holder::Level(_) => "Makes a graph for this level's rules, and opens it",
        Holder::Entities(..) => "Makes a graph for what this entity does, and opens it",
    };
    tooltip(ui, tip, "");
    ui.same_line_with_spacing(0.0, px(4.0));
    if button(ui, &format!("{name}/attach"), &labelled(Icon::Link, "Attach")) {
        ui.open_popup("attach");
    }
    tooltip(ui, "Attaches a graph that the game already has. One can also be dragged here from Files.", "");
    let Some(_list) = list_popup(ui, "attach") else { return };
    let graphs = holder.draft().graphs.iter().enumerate();
    let free: Vec<&GraphFile> =
        graphs.filter(|(at, _)| attached.iter().all(|it| it.graph != *at)).map(|(_, it)| it).collect();
    let label = |graph: &&GraphFile| match graph.is_built_in {
        true => format!("{} (built in)", Interface::name_of(&graph.file)),
        false => short_name(&graph.file).to_owned(),
    };
    let picked = choice_list(ui, "", &free.iter().map(label).collect::<Vec<_>>());
    let graph = picked.and_then(|picked| free.into_iter().find(|graph| label(graph) == picked));
    requests.extend(graph.map(|graph| holder.attach(&graph.file).into()));
}
