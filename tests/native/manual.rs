//! The manual says what the code does.

use std::fs::read_to_string;

use wickwise::settings::{Control, Domain, Setting, Settings, View, ViewSetting};

/// Each name in the first column of a table of the reference's first section, with the row's other cells.
fn listed_settings() -> Vec<(String, Vec<String>)> {
    let page = read_to_string("docs/reference.md").unwrap();
    let rows = page.split("\n## ").nth(1).unwrap().lines().filter(|line| line.starts_with("| `"));
    let named = |row: &str| {
        let cells: Vec<String> = row.split('|').skip(1).map(|cell| cell.trim().to_owned()).collect();
        cells[0].split(", ").map(|name| (name.replace('`', ""), cells[1..].to_vec())).collect::<Vec<_>>()
    };
    rows.flat_map(named).collect()
}

/// What the cell of a setting's values must hold.
fn limits(domain: Domain) -> Vec<String> {
    match domain {
        Domain::Number { min, max, .. } | Domain::Variants { min, max, .. } => vec![format!("{min} to {max}")],
        Domain::Whole { min, max: u32::MAX } => vec![format!("{min} and up")],
        Domain::Whole { min, max } => vec![format!("{min} to {max}")],
        Domain::Choice(choices) => choices.iter().map(|choice| format!("`{}`", choice.0)).collect(),
        Domain::Switch => vec!["`on`".into(), "`off`".into()],
        Domain::Date => vec!["`2024-12-31`".into()],
        Domain::Text { most } => vec![format!("{most} bytes")],
    }
}

#[test]
fn the_tables_of_settings_agree_with_their_declarations() {
    let (listed, of_links) = (listed_settings(), ["file", "symbol", "select", "bars", "match", "forecaster"]);
    let controls = Setting::ALL.iter().map(|&setting| Control::from(setting));
    for control in controls.chain(ViewSetting::ALL.iter().map(|&setting| setting.into())) {
        let (name, domain) = (control.declaration().name, control.declaration().domain);
        let (_, cells) = listed.iter().find(|row| row.0 == name).unwrap_or_else(|| panic!("{name} is not listed"));
        assert_eq!(cells[0].replace('`', ""), control.get(&Settings::default(), &View::default()), "{name}'s default");
        // The default is not listed again among the other values.
        let words = format!(" {} {} ", cells[0], cells[1].replace(',', ""));
        for limit in limits(domain) {
            assert!(words.contains(&format!(" {limit} ")), "{name} takes {limit}");
        }
    }
    for (name, _) in &listed {
        assert!(Control::named(name).is_some() || of_links.contains(&&**name), "{name} is no setting");
    }
}
