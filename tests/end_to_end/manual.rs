//! The manual's examples are files of real games.

use crate::program::{Scratch, files, repository};

/// A fenced block whose first line is `# name`, with a name that ends in `.wire` or `.toml`.
fn example(block: &str) -> Option<(&str, &str)> {
    let (name, text) = block.split_once('\n')?.1.strip_prefix("# ")?.split_once('\n')?;
    (name.ends_with(".wire") || name.ends_with(".toml")).then_some((name, text))
}

#[test]
fn each_page_s_files_put_over_the_empty_template_make_a_game_that_checks_and_passes_its_scenarios() {
    let mut examples = 0;
    for page in files(&repository("docs"))
        .into_iter()
        .chain([repository("README.md")])
        .filter(|path| path.extension().unwrap() == "md")
    {
        let text = std::fs::read_to_string(&page).unwrap();
        let scratch = Scratch::with("empty");
        std::fs::remove_dir_all(scratch.path("game/tests")).unwrap();
        for (name, text) in text.split("```").skip(1).step_by(2).filter_map(example) {
            // A level's example is added to the level; any other file is replaced.
            let before = if name == "levels/main.toml" {
                scratch.read("game/levels/main.toml")
            } else {
                String::new()
            };
            scratch.write(&format!("game/{name}"), before + text);
            examples += 1;
        }
        for command in ["check game", "fmt game --check", "test game"] {
            let ran = scratch.run(command);
            assert_eq!(ran.status, Some(0), "{}: {command}\n{}{}", page.display(), ran.out, ran.err);
        }
    }
    assert!(examples >= 8, "{examples}");
}
