//! How a model's files are found, cached, watched and brought into a game.

use std::path::Path;
use std::time::{Duration, Instant};

use image::ImageFormat;
use wirework_assets::model::{Import, Imported, Importer};
use wirework_import::{Background, Cache, bring, import};

use crate::fixture::*;

const TILE: &[u8] = b"mtllib tile.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1\n";

fn red(shade: u8) -> Vec<u8> {
    picture([4, 4], shade, ImageFormat::Png)
}

fn material(texture: &str) -> Vec<u8> {
    format!("newmtl a\nmap_Kd {texture}\n").into()
}

fn shade(imported: &Imported) -> Option<u8> {
    imported.model.pictures.first().map(|it| it.pixels[0])
}

#[test]
fn a_texture_is_found_however_its_path_is_spelt() {
    for typed in [
        "Maps/Rosé.png",
        "maps\\ROSÉ.PNG",
        "./maps/rose\u{301}.png",
        "C:\\Users\\me\\art\\rosé.png",
        "/home/me/Rosé.png",
        "../model/Maps/Rosé.png",
    ] {
        let folder = folder(&[
            ("model/tile.obj", TILE),
            ("model/Tile.MTL", &material(typed)),
            ("model/Maps/Rosé.png", &red(7)),
        ]);
        let imported = import(folder.path(), "model/tile.obj", 64).unwrap();
        assert_eq!(
            (shade(&imported), imported.needs),
            (Some(7), ["model/Maps/Rosé.png", "model/Tile.MTL"].map(String::from).into()),
            "{typed}"
        );
    }
}

#[test]
fn no_path_leads_outside_the_folder_and_what_is_missing_is_named() {
    let outer = folder(&[("game/tile.obj", TILE), ("secret.png", &red(9))]);
    let (game, whole) = (outer.path().join("game"), outer.path().join("secret.png").display().to_string());
    #[cfg(unix)]
    for (target, link) in [(Path::new(&whole), "link.png"), (outer.path(), "up")] {
        std::os::unix::fs::symlink(target, game.join(link)).unwrap();
    }
    for typed in
        ["../secret.png", "..\\secret.png", "a/../../secret.png", &whole, "link.png", "up/secret.png"]
    {
        put(&game, "tile.mtl", &material(typed));
        let imported = import(&game, "tile.obj", 64).unwrap();
        assert!(
            shade(&imported).is_none() && imported.warnings[0].contains(typed),
            "{typed}: {:?}",
            imported.warnings
        );
    }
}

#[test]
fn each_kind_of_image_is_read_and_capped_and_any_other_is_refused_by_name() {
    let with = |name: &str, bytes: &[u8]| {
        import(
            folder(&[("tile.obj", TILE), ("tile.mtl", &material(name)), (name, bytes)]).path(),
            "tile.obj",
            16,
        )
        .unwrap()
    };
    for format in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Gif, ImageFormat::Tga, ImageFormat::WebP]
    {
        let imported = with(&format!("a.{}", format.extensions_str()[0]), &picture([64, 32], 200, format));
        assert!(
            imported.model.pictures[0].size == [16, 8] && shade(&imported).unwrap().abs_diff(200) < 4,
            "{format:?}"
        );
    }
    for (name, bytes, kind) in [
        ("a.png", &b"BM\0\0\0\0\0\0\0\0\0\0\0\0"[..], "BMP"),
        ("a.dds", b"DDS \0\0\0\0", "DDS"),
        ("a.psd", b"8BPS\0\0", "PSD"),
    ] {
        let warning = with(name, bytes).warnings.concat();
        assert!(
            warning.contains(name) && warning.to_uppercase().replace(&name.to_uppercase(), "").contains(kind),
            "{warning}"
        );
    }
}

#[test]
fn the_cache_goes_by_content_and_outlives_damage() {
    let (game, kept) = (
        folder(&[
            ("tile.obj", TILE),
            ("copy.obj", TILE),
            ("tile.mtl", &material("a.png")),
            ("a.png", &red(1)),
        ]),
        folder(&[]),
    );
    let load = |name: &str| {
        let is_imported = std::cell::Cell::new(false);
        let imported =
            Cache::at(kept.path()).import(game.path(), name, 64, &|_| is_imported.set(true)).unwrap();
        (shade(&imported).unwrap(), is_imported.get())
    };
    assert_eq!([load("tile.obj"), load("tile.obj"), load("copy.obj")], [(1, true), (1, false), (1, false)]);
    put(game.path(), "a.png", &red(2));
    assert_eq!([load("tile.obj"), load("tile.obj")], [(2, true), (2, false)]);
    let entry = kept.path().read_dir().unwrap().next().unwrap().unwrap().path();
    std::fs::write(&entry, &std::fs::read(&entry).unwrap()[..40]).unwrap();
    assert_eq!([load("tile.obj"), load("tile.obj")], [(2, true), (2, false)]);
}

#[test]
fn the_background_imports_again_when_a_file_comes_or_changes() {
    let game = folder(&[("assets/tile.obj", TILE), ("assets/tile.mtl", &material("a.png"))]);
    let models = Background::new(game.path(), Cache::none());
    let settled = || {
        let start = Instant::now();
        while models.progress().is_some() {
            assert!(start.elapsed() < Duration::from_secs(30));
            std::thread::yield_now();
        }
        let Import::Done(imported) = models.import("assets/tile.obj", 64) else { panic!() };
        (models.take_news(), shade(&imported))
    };
    assert!(matches!(models.import("assets/tile.obj", 64), Import::Pending));
    assert_eq!(settled(), (true, None));
    for (name, bytes, wanted) in
        [("a.png", red(3), (true, Some(3))), ("a.png", picture([9, 9], 4, ImageFormat::Png), (true, Some(4)))]
    {
        put(&game.path().join("assets"), name, &bytes);
        models.look();
        assert_eq!(settled(), wanted);
    }
    models.look();
    assert_eq!(settled(), (false, Some(4)));
}

#[test]
fn bringing_copies_what_is_needed_and_replaces_nothing() {
    let (game, kit) = (
        folder(&[]),
        folder(&[
            ("kit/tile.obj", TILE),
            ("kit/tile.mtl", &material("a.png")),
            ("kit/a.png", &red(1)),
            ("kit/notes.txt", b""),
        ]),
    );
    let take = |name: &str| bring(game.path(), &kit.path().join(name), &Cache::none(), &|_, _| ());
    let shade_of = |name: &str| shade(&import(game.path(), name, 64).unwrap());
    assert_eq!(
        [take("kit/tile.obj"), take("kit/tile.obj")].concat(),
        [Ok("assets/tile/tile.obj".to_owned()), Ok("assets/tile/tile.obj".to_owned())]
    );
    put(kit.path(), "kit/a.png", &red(2));
    assert_eq!(take("kit/tile.obj"), [Ok("assets/tile_2/tile.obj".to_owned())]);
    assert_eq!(["assets/tile/tile.obj", "assets/tile_2/tile.obj"].map(shade_of), [Some(1), Some(2)]);
    put(kit.path(), "kit/bad.fbx", b"");
    assert_eq!(
        take("kit"),
        [Err("bad.fbx cannot be imported: it is empty".to_owned()), Ok("assets/kit/tile.obj".to_owned())]
    );
    assert!(
        !game.path().join("assets/kit/notes.txt").exists()
            && !game.path().join("assets/kit/bad.fbx").exists()
    );
    assert!(take("kit/notes.txt")[0].is_err());
}
