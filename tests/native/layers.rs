//! Modules depend one way: each list of modules is in groups, and a module uses only the groups before its own.

use std::fs::read_to_string;
use std::path::Path;

fn source(path: &Path) -> String {
    match path.read_dir() {
        Ok(entries) => entries.map(|entry| source(&entry.unwrap().path())).collect(),
        Err(_) => read_to_string(path).or_else(|_| read_to_string(path.with_extension("rs"))).unwrap(),
    }
}

/// The modules that come after `prefix`, alone or in braces.
fn named_after<'a>(text: &'a str, prefix: &'a str) -> impl Iterator<Item = &'a str> {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let lists = text.split(prefix).skip(1).map(move |rest| match rest.strip_prefix('{') {
        Some(list) => list.split('}').next().unwrap(),
        None => rest.split(|letter| !is_word(letter)).next().unwrap(),
    });
    lists.flat_map(move |list| list.split(move |letter| !is_word(letter)))
}

#[test]
fn a_module_uses_only_those_listed_before_it() {
    for (folder, list, prefix) in [("src", "lib.rs", "crate::"), ("src/ui", "mod.rs", "crate::ui::")] {
        let list = read_to_string(Path::new(folder).join(list)).unwrap();
        let name =
            |line: &str| Some(line.trim_start_matches("pub ").strip_prefix("mod ")?.trim_end_matches(';').to_owned());
        let groups: Vec<Vec<String>> =
            list.split("\n\n").map(|group| group.lines().filter_map(name).collect()).collect();
        assert!(groups.concat().len() > 10);
        for (level, module) in
            groups.iter().enumerate().flat_map(|(level, group)| group.iter().map(move |module| (level, module)))
        {
            let path = Path::new(folder).join(module);
            let (all, top) = (source(&path), read_to_string(path.join("mod.rs")).unwrap_or_else(|_| source(&path)));
            for used in named_after(&all, prefix).chain(named_after(&top, "super::")).filter(|used| used != module) {
                assert!(!groups[level..].concat().iter().any(|later| later == used), "{folder}/{module} uses {used}");
            }
        }
    }
}
