//! The completion scripts, in the shells themselves.

use std::path::Path;
use std::process::Command;

use crate::harness::{BINARY, Ran, Workspace};

/// Each takes the line to complete as its argument, and prints what is offered.
const BASH: &str = r#"
source <(dissent completions bash)
read -ra COMP_WORDS <<<"$1"
[[ $1 == *' ' ]] && COMP_WORDS+=('')
COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
[[ $(complete -p dissent) =~ -F\ ([^ ]+) ]]
"${BASH_REMATCH[1]}" dissent "${COMP_WORDS[COMP_CWORD]}" "${COMP_WORDS[COMP_CWORD - 1]}"
echo "${COMPREPLY[@]}""#;
const FISH: &str = "dissent completions fish | source; complete -C $argv[1]";
/// zsh completes only at a terminal: this types the line and a tab, and then has the line echoed.
const ZSH: &str = r#"
zmodload zsh/zpty
zpty shell zsh -f -i
zpty -w shell 'autoload compinit; compinit -D -u; source <(dissent completions zsh); echo rea""dy'
zpty -r shell seen '*ready*'
zpty -w -n shell "$1"$'\t'
zpty -w shell $' fini""shed\C-aecho '
zpty -r shell seen '*finished*'
zpty -d shell
print -r -- "$seen""#;

fn check(shell: &str, before_line: &[&str]) {
    let workspace = Workspace::problem("");
    workspace.file("cases/two-sum/1.in", "");
    let folders = std::env::split_paths(&std::env::var_os("PATH").unwrap()).collect::<Vec<_>>();
    let path = [vec![Path::new(BINARY).parent().unwrap().to_owned()], folders].concat();
    let offers = [
        ("dissent exh", "exhaust"),
        ("dissent run --wat", "--watch"),
        ("dissent stress --format ju", "junit"),
        ("dissent compare tw", "two-sum"),
        ("dissent exhaust --all p tw", "two-sum"),
    ];
    for (line, offer) in offers {
        let mut command = Command::new(shell);
        command.args(before_line).arg(line).current_dir(workspace.path(""));
        command.env("PATH", std::env::join_paths(&path).unwrap());
        command.env("HOME", workspace.cache()).env_remove("EDITOR").env_remove("VISUAL");
        let offered = Ran::from(command.output().unwrap()).exits(0);
        assert!(offered.stdout.contains(offer), "{shell}, {line}: {}", offered.all());
    }
}

#[test]
fn bash_completes() {
    needs!("bash");
    check("bash", &["-c", BASH, "bash"]);
}

#[test]
fn zsh_completes() {
    needs!("zsh");
    check("zsh", &["-f", "-c", ZSH, "zsh"]);
}

#[test]
fn fish_completes() {
    needs!("fish");
    check("fish", &["--no-config", "-c", FISH]);
}
