//! The `wickwise` command, run as a user runs it. Its collector calls only on servers that these tests start.

mod collecting;
mod manners;
mod report;
mod rules;
mod site;

use std::path::PathBuf;
use std::process::{Command, Output};

use tempfile::TempDir;

fn wickwise() -> Command {
    Command::new(env!("CARGO_BIN_EXE_wickwise"))
}

struct Run {
    code: i32,
    output: String,
    errors: String,
}

fn run(command: &mut Command) -> Run {
    let Output { status, stdout, stderr } = command.output().unwrap();
    Run {
        code: status.code().unwrap(),
        output: String::from_utf8(stdout).unwrap(),
        errors: String::from_utf8(stderr).unwrap(),
    }
}

/// A portfolio file, and the folder that is collected into.
struct Job(TempDir);

type Row = std::collections::HashMap<String, String>;

impl Job {
    fn new(portfolio: &str) -> Self {
        let job = Self(TempDir::new().unwrap());
        let pause = if portfolio.contains("pause") { "" } else { "pause = 0.001\n" };
        std::fs::write(job.0.path().join("portfolio.toml"), format!("{pause}{portfolio}")).unwrap();
        job
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("out").join(name)
    }

    fn collector(&self) -> Command {
        let mut command = wickwise();
        command.current_dir(self.0.path()).args(["collect", "portfolio.toml", "--out", "out"]);
        command
    }

    fn collect(&self) -> Run {
        run(&mut self.collector())
    }

    fn stories(&self) -> Vec<Row> {
        let reader = csv::Reader::from_path(self.path("news-0001.csv"));
        reader.map_or(Vec::new(), |mut reader| reader.deserialize().map(Result::unwrap).collect())
    }

    fn column(&self, name: &str) -> Vec<String> {
        self.stories().iter().map(|story| story[name].clone()).collect()
    }
}
