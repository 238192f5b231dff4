//! `dissent completions`: the scripts of `clap_complete`, which also learn the problems' names.

use std::collections::BTreeSet;

use anyhow::Result;
use clap::{Arg, Args, Command, CommandFactory};
use clap_complete::Shell;

use super::{Cli, Context};
use crate::workspace;

/// Print a completion script for a shell
#[derive(Args)]
#[command(after_help = "\
Examples:
  source <(dissent completions bash)    In ~/.bashrc
  source <(dissent completions zsh)     In ~/.zshrc, after compinit
  dissent completions fish | source     In ~/.config/fish/config.fish")]
pub struct Completions {
    #[arg(required_unless_present = "problems")]
    shell: Option<Shell>,
    /// List the problems here, for the scripts
    #[arg(long, hide = true, conflicts_with = "shell")]
    problems: bool,
}

impl Completions {
    pub fn run(&self, context: &Context) -> Result<()> {
        let Some(shell) = self.shell else {
            let locations = workspace::locate(&context.start, &[])?;
            // A lone folder's own name selects nothing from within it.
            let selects =
                |name: &&str| workspace::locate(&context.start, &[(*name).into()]).is_ok();
            let names = locations.iter().map(|it| it.name());
            for name in names.filter(|name| locations.len() > 1 || selects(name)) {
                context.console.print(&format!("{name}\n"));
            }
            return Ok(());
        };
        context.console.print(&script(shell));
        Ok(())
    }
}

fn script(shell: Shell) -> String {
    let (mut cli, mut script) = (Cli::command(), Vec::new());
    clap_complete::generate(shell, &mut cli, "dissent", &mut script);
    let script = String::from_utf8_lossy(&script).into_owned();
    let takes_problem = |command: &&Command| {
        command.get_name() != "new"
            && command.get_positionals().any(|it| it.get_id().as_str().starts_with("problem"))
    };
    let commands = || cli.get_subcommands().filter(takes_problem);
    let names: Vec<_> = commands().map(Command::get_name).collect();
    let with_values =
        commands().flat_map(Command::get_opts).filter(|it| it.get_action().takes_values());
    let flags: BTreeSet<_> = with_values.flat_map(spellings).collect();
    let filled = |template: &str| {
        let flags = Vec::from_iter(flags).join(" ");
        template.replace("@COMMANDS@", &names.join(" ")).replace("@VALUE_FLAGS@", &flags)
    };
    match shell {
        Shell::Bash => script + &filled(include_str!("problems.bash")),
        Shell::Fish => script + &filled(include_str!("problems.fish")),
        Shell::Zsh => zsh_with_problems(&script),
        _ => script,
    }
}

fn spellings(flag: &Arg) -> impl Iterator<Item = String> {
    let short = flag.get_short().map(|letter| format!("-{letter}"));
    short.into_iter().chain(flag.get_long().map(|name| format!("--{name}")))
}

fn zsh_with_problems(script: &str) -> String {
    let mend = |line: &str| match line.rsplit_once(":_") {
        // The problem of `new` is not optional, and has one colon.
        Some((argument, _)) if line.contains("::problem") => {
            format!("{argument}:_dissent_problems' \\\n")
        }
        _ if line.starts_with("_dissent() {") => [include_str!("problems.zsh"), line].concat(),
        _ => line.to_owned(),
    };
    script.split_inclusive('\n').map(mend).collect()
}
