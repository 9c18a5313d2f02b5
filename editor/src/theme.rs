//! The editor's colours, fonts and sizes.
//!
//! imgui's coordinates are physical pixels, as a canvas's are. Write every size as `px(8.0)`.

use std::cell::Cell;

use imgui::{
    Context, Direction, FontConfig, FontGlyphRanges, FontId, FontSource, FontStackToken, StyleColor, Ui,
};
pub(crate) use lucide_icons::Icon;

/// sRGB and opacity, as imgui takes them.
pub(crate) type Rgba = [f32; 4];

pub(crate) const APP: Rgba = hex(0x14161b);
pub(crate) const PANEL: Rgba = hex(0x1c1f26);
pub(crate) const RAISED: Rgba = hex(0x262a33);
pub(crate) const HOVER: Rgba = hex(0x313642);
pub(crate) const BORDER: Rgba = hex(0x363b47);
pub(crate) const TEXT: Rgba = hex(0xe4e7ee);
pub(crate) const DIM: Rgba = hex(0x949bab);
pub(crate) const ACCENT: Rgba = hex(0x5b9cff);
/// The accent, as a ground for white words.
pub(crate) const DEEP_ACCENT: Rgba = hex(0x2f6bd0);
pub(crate) const SELECTION: Rgba = hex(0xffb347);
pub(crate) const ERROR: Rgba = hex(0xff6b6b);
pub(crate) const WARNING: Rgba = hex(0xf2c14e);
pub(crate) const GOOD: Rgba = hex(0x62d196);
/// Behind a chosen row, or a tool that is switched on.
pub(crate) const CHOSEN: Rgba = hex(0x2b3f60);
pub(crate) const CLEAR: Rgba = [0.0; 4];
/// X, Y and Z.
pub(crate) const AXES: [Rgba; 3] = [hex(0xf0616d), hex(0x7bcf5f), hex(0x5b9cff)];

/// The corner radius of fields and buttons, before scaling.
pub(crate) const ROUNDING: f32 = 5.0;
/// The height of a line, before scaling. Inter's letters are then 14 pixels.
const LINE: f32 = 17.0;

/// Latin with its accents, Greek, Cyrillic, punctuation, currencies, arrows and a few signs.
const LETTERS: &[u32] = &[
    0x20, 0x24f, 0x370, 0x52f, 0x1e00, 0x1eff, 0x200b, 0x205e, 0x20a0, 0x20bf, 0x2116, 0x2122, 0x2190,
    0x21b5, 0x2212, 0x2265, 0x25a0, 0x25cf, 0x2605, 0x2606, 0,
];
const ICONS: &[u32] = &[0xe000, 0xe8ff, 0];

/// Whether the editor's fonts have a letter.
pub(crate) fn has_letter(letter: char) -> bool {
    LETTERS.as_chunks().0.iter().any(|&[first, last]| (first..=last).contains(&u32::from(letter)))
}

/// An opaque colour from `0xrrggbb`.
pub(crate) const fn hex(rgb: u32) -> Rgba {
    let [_, red, green, blue] = rgb.to_be_bytes();
    [red as f32 / 255.0, green as f32 / 255.0, blue as f32 / 255.0, 1.0]
}

/// Blending is in linear light, so over a dark panel a little opacity goes a long way.
pub(crate) const fn faded([red, green, blue, _]: Rgba, opacity: f32) -> Rgba {
    [red, green, blue, opacity]
}

/// The opaque colour that is `share` of the way from one to another.
pub(crate) fn mix(from: Rgba, to: Rgba, share: f32) -> Rgba {
    std::array::from_fn(|part| from[part] + (to[part] - from[part]) * share)
}

/// A colour for a draw list, greyed if the widgets round it are.
pub(crate) fn unless_greyed(ui: &Ui, color: Rgba) -> Rgba {
    faded(color, color[3] * ui.clone_style().alpha)
}

/// The same colour, for a canvas.
pub(crate) fn on_canvas([red, green, blue, opacity]: Rgba) -> wirework_assets::Color {
    wirework_assets::Color::srgb(red, green, blue).with_alpha(opacity)
}

#[derive(Clone, Copy)]
pub(crate) enum Font {
    /// The default. It has the icons.
    Body,
    /// Semibold, for headings. It has the icons.
    Strong,
    /// For graphs' text and expressions.
    Mono,
    /// For captions.
    Small,
    /// For a page's title.
    Title,
}

thread_local! {
    static SCALE: Cell<f32> = const { Cell::new(1.0) };
    static FONTS: Cell<Option<[FontId; 5]>> = const { Cell::new(None) };
}

/// Physical pixels to each pixel of the design: the display's scale times the user's zoom.
pub(crate) fn scale() -> f32 {
    SCALE.get()
}

/// A size of the design, in whole physical pixels.
pub(crate) fn px(size: f32) -> f32 {
    (size * scale()).round()
}

/// Uses a font until the token is dropped.
pub(crate) fn font(ui: &Ui, font: Font) -> FontStackToken<'_> {
    ui.push_font(FONTS.get().expect("the theme is applied before the first frame")[font as usize])
}

/// Sets the fonts and the style for a scale, between frames. The font atlas must then be uploaded again.
pub(crate) fn apply(context: &mut Context, scale: f32) {
    SCALE.set(scale);
    load_fonts(context);
    set_sizes(context.style_mut());
    set_colors(context.style_mut());
}

fn load_fonts(context: &mut Context) {
    let face = |data, size: f32| FontSource::TtfData {
        data,
        size_pixels: px(size),
        config: Some(FontConfig {
            glyph_ranges: FontGlyphRanges::from_slice(LETTERS),
            oversample_h: if scale() < 1.5 { 2 } else { 1 },
            ..FontConfig::default()
        }),
    };
    let icons = || FontSource::TtfData {
        data: lucide_icons::LUCIDE_FONT_BYTES,
        size_pixels: px(15.0),
        config: Some(FontConfig {
            glyph_ranges: FontGlyphRanges::from_slice(ICONS),
            glyph_offset: [0.0, px(2.0)],
            oversample_h: 1,
            pixel_snap_h: true,
            ..FontConfig::default()
        }),
    };
    let (regular, semibold) = (damascene_fonts_inter::INTER_VARIABLE, ttf_inter::REGULAR);
    let atlas = context.fonts();
    atlas.clear();
    FONTS.set(Some([
        atlas.add_font(&[face(regular, LINE), icons()]),
        atlas.add_font(&[face(semibold, LINE), icons()]),
        atlas.add_font(&[face(damascene_fonts_jetbrains_mono::JETBRAINS_MONO_VARIABLE, LINE)]),
        atlas.add_font(&[face(regular, 15.0)]),
        atlas.add_font(&[face(semibold, 30.0)]),
    ]));
    atlas.build_alpha8_texture();
}

fn set_sizes(style: &mut imgui::Style) {
    let pair = |x, y| [px(x), px(y)];
    style.window_padding = pair(8.0, 8.0);
    style.window_min_size = pair(96.0, 32.0);
    style.frame_padding = pair(8.0, 4.0);
    style.item_spacing = pair(6.0, 5.0);
    style.item_inner_spacing = pair(4.0, 4.0);
    style.cell_padding = pair(4.0, 2.0);
    style.indent_spacing = px(16.0);
    style.scrollbar_size = px(11.0);
    style.grab_min_size = px(16.0);
    (style.window_rounding, style.popup_rounding, style.scrollbar_rounding) = (px(8.0), px(7.0), px(6.0));
    (style.frame_rounding, style.child_rounding) = (px(ROUNDING), px(ROUNDING));
    (style.grab_rounding, style.tab_rounding) = (px(4.0), px(ROUNDING));
    style.window_menu_button_position = Direction::None;
    style.disabled_alpha = 0.28;
}

fn set_colors(style: &mut imgui::Style) {
    use StyleColor::*;
    let colors: [(Rgba, &[StyleColor]); 14] = [
        (TEXT, &[Text]),
        (DIM, &[TextDisabled, ScrollbarGrabActive]),
        (APP, &[TitleBg, TitleBgActive, TitleBgCollapsed, MenuBarBg, DockingEmptyBg, Tab, TabUnfocused]),
        (PANEL, &[WindowBg, TabActive, TabUnfocusedActive]),
        (mix(PANEL, RAISED, 0.4), &[PopupBg, TableRowBgAlt]),
        (mix(RAISED, HOVER, 0.3), &[FrameBg, TabHovered, TableHeaderBg, TableBorderLight]),
        (HOVER, &[FrameBgActive, Button, HeaderHovered]),
        (BORDER, &[Border, Separator, FrameBgHovered, ScrollbarGrab, TableBorderStrong]),
        (mix(BORDER, DIM, 0.15), &[ButtonHovered, ScrollbarGrabHovered]),
        (CHOSEN, &[Header, HeaderActive, ButtonActive]),
        (ACCENT, &[CheckMark, SliderGrab, SliderGrabActive, SeparatorHovered, SeparatorActive]),
        (ACCENT, &[ResizeGripHovered, ResizeGripActive, DragDropTarget, NavHighlight]),
        (faded(ACCENT, 0.3), &[TextSelectedBg, DockingPreview]),
        (CLEAR, &[ChildBg, BorderShadow, ScrollbarBg, ResizeGrip, TableRowBg]),
    ];
    for (color, parts) in colors {
        parts.iter().for_each(|&part| style[part] = color);
    }
    style[ModalWindowDimBg] = [0.0, 0.0, 0.0, 0.7];
}
