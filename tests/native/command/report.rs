//! `wickwise report`.

use serde_json::Value;
use tempfile::TempDir;
use wickwise::analysis::made_up::MadeUp;
use wickwise::app::{ChosenFile, Event};

use super::{run, wickwise};
use crate::app::user::{User, bytes_of, device, new_tab};
use crate::support::{analyse_source, clean_rows, options, read_with, report, settings, table};

const SAMPLE: &str = "static/samples/sp500.csv";

#[test]
fn it_prints_a_summary_or_a_table() {
    let summary = run(wickwise().args(["report", SAMPLE, "--settings", "setup=hammer"]));
    assert_eq!((summary.code, &*summary.errors), (0, ""));
    for part in [
        "sp500: 5,105 bars, 2000-01-03 to 2020-04-17",
        "No forecaster beats",
        "The likely range",
        "The setup hammer: chance",
    ] {
        assert!(summary.output.contains(part), "{part} in {}", summary.output);
    }
    assert_eq!(run(wickwise().args(["report", "--csv", "bars", SAMPLE])).output.lines().count(), 5106);
}

#[test]
fn many_symbols_on_all_cores_give_what_each_gives_alone_and_a_bad_file_is_named() {
    let folder = TempDir::new().unwrap();
    let files: Vec<_> =
        (0..7).map(|seed| (format!("S{seed}.csv"), table(&clean_rows(seed, 900 - 100 * seed as usize)))).collect();
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    std::fs::write(folder.path().join("bad.csv"), "%PDF").unwrap();
    let all = run(wickwise().args(["report", "--json"]).arg(folder.path()));
    assert!(all.code == 3 && all.errors.contains("bad.csv: this is a PDF"), "{}", all.errors);
    let all: Value = serde_json::from_str(&all.output).unwrap();
    for (place, (name, text)) in files.into_iter().enumerate() {
        let source =
            read_with(&[wickwise::import::Input::new(&name, text.into_bytes())], &options()).unwrap().sources.remove(0);
        assert!(all["symbols"][place] == report(analyse_source(source, &settings("")), &settings("")), "{name}");
    }
    assert!(run(wickwise().arg("report").arg(folder.path())).output.contains("All 7 symbols"));
}

#[test]
fn wrong_usage_and_failures_have_their_own_exit_codes_and_print_no_result() {
    for (arguments, code, cause) in [
        (&["report"][..], 2, "FILE_OR_FOLDER"),
        (&["report", "--csv", "bar", SAMPLE], 2, "possible values"),
        (&["report", "--settings", "train=7", SAMPLE], 2, "train"),
        (&["collect", "portfolio.toml", "--out", "out", "--every", "soon"], 2, "such as 90s"),
        (&["report", "missing.csv"], 1, "missing.csv"),
        (&["report", "LICENSE"], 1, "LICENSE"),
    ] {
        let run = run(wickwise().args(arguments));
        assert!(
            run.code == code && run.errors.contains(cause) && run.output.is_empty(),
            "{arguments:?}: {}",
            run.errors
        );
    }
}

#[test]
fn the_worked_example_has_the_figures_that_its_command_prints() {
    let example = std::fs::read_to_string("docs/example.md").unwrap();
    let setup = example.split("--settings '").nth(1).unwrap().split('\'').next().unwrap();
    let output = run(wickwise().args(["report", SAMPLE, "--settings", setup])).output;
    let parts = output.lines().filter(|line| line.contains(" part: "));
    let figures: Vec<&str> =
        parts.flat_map(str::split_whitespace).filter(|word| word.contains(char::is_numeric)).collect();
    assert_eq!(figures.len(), 6, "{output}");
    for figure in figures {
        assert!(example.contains(&format!(" {figure}")), "{figure}");
    }
    assert!(output.contains(": not confirmed, allowing for"), "{output}");
}

#[test]
fn the_other_side_of_the_worked_example_is_said_to_go_the_wrong_way() {
    let example = std::fs::read_to_string("docs/example.md").unwrap();
    let setup = example.split("--settings '").nth(1).unwrap().split('\'').next().unwrap();
    let output = run(wickwise().args(["report", SAMPLE, "--settings", &format!("{setup}&side=short")])).output;
    assert!(output.contains(": wrong way, not confirmed, allowing for"), "{output}");
}

#[test]
fn it_says_that_a_workspace_holds_made_up_headlines() {
    let (mut tab, folder) = (new_tab(&device()), TempDir::new().unwrap());
    tab.choose([ChosenFile::new("A.csv", std::fs::read(SAMPLE).unwrap())]);
    let mut errors = |event: Option<Event>| {
        event.into_iter().for_each(|event| tab.act(event));
        let path = folder.path().join("work.wickwise");
        std::fs::write(&path, bytes_of(&tab.download(Event::SaveWorkspace))).unwrap();
        let result = run(wickwise().arg("report").arg(path));
        assert_eq!(result.code, 0);
        result.errors
    };
    assert_eq!(errors(None), "");
    assert!(errors(Some(Event::MakeUp(MadeUp::Headlines))).contains("source C was shown the future"));
}
