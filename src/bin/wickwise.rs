//! The command line.

fn main() -> std::process::ExitCode {
    wickwise::cli::main()
}
