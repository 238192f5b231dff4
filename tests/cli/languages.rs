//! Languages that the user adds or changes.

use std::os::unix::fs::PermissionsExt;

use crate::cache::follows_in;
use crate::harness::{Ran, Workspace, entry, verdicts};
use crate::stage::{FIXTURES, SAYS_OK, spec_of, stage};

const PERL: &str = "[languages.perl]\nextensions = ['pl']\nrun = 'perl {source}'\n";
const OWN_C: &str = "[languages.own]\nextensions = ['own']\nbuild = 'gcc -x c -o {exe} {source}'\n";

#[test]
fn an_interpreted_language_is_judged_and_searched() {
    needs!("perl", "gcc");
    let acts = [("fine", "AC"), ("crash", "RE"), ("flood", "OLE"), ("hog", "MLE")];
    let workspace = stage("", &[], "time_limit = 30\nmemory_limit = 64\noutput_limit = 1");
    let source = "$_ = <>; die if /crash/; print 'x' x 99 while /flood/;\n\
        $kept = 'x' x (length($_) << 25) if /hog/; print 'ok';";
    workspace.file("dissent.toml", PERL).variant("it's.pl", source).acts(&acts, "ok\n");
    workspace.gives(workspace.staged("run --format json", ""), &["it's.pl"], &acts);
    workspace.variant("brute.c", SAYS_OK).file("cases/p/input.spec", spec_of(&["crash"]));
    let problem = workspace.judge("exhaust --time 600", 1);
    assert_eq!(entry(&problem, "findings", "it's.pl")["input"], "crash\n");
}

#[test]
fn a_compiled_language_is_built_and_its_errors_shown() {
    needs!("gcc");
    let workspace = Workspace::problem("");
    workspace.copy(&format!("{FIXTURES}/echo.c"), "solutions/p/echo.own").settings(OWN_C);
    workspace.variant("broken.own", "int main() { return undeclared; }").case("1", "1\n", "1\n");
    let problem = workspace.judge("run", 1);
    assert_eq!([verdicts(&problem, "echo.own"), verdicts(&problem, "broken.own")], ["AC", "CE"]);
    workspace.run("run").says("broken.own:1").says("undeclared");
}

#[test]
fn helpers_of_an_added_language_are_followed() {
    needs!("gcc", "perl");
    let compiled = "#include <stdio.h>\n#include \"n.h\"\nint main() { puts(N); }";
    let interpreted = "use FindBin; require \"$FindBin::Bin/_n.pl\";";
    for (settings, name, source, helper, text) in [
        (OWN_C, "a.own", compiled, "n.h", "#define N \"1\""),
        (PERL, "a.pl", interpreted, "_n.pl", "print 1;"),
    ] {
        let workspace = Workspace::problem("");
        workspace.settings(settings).variant(name, source).case("1", "", "1\n");
        follows_in(&workspace, |digit| {
            workspace.variant(helper, &text.replace('1', digit));
        });
    }
}

#[test]
fn a_missing_toolchain_is_skipped_and_never_passed() {
    needs!("gcc");
    let workspace = Workspace::problem("");
    workspace.settings(&PERL.replace("'perl ", "'no-such-tool ")).variant("a.pl", "");
    workspace.case("1", "", "ok\n").run("run").exits(2).says("no-such-tool was not found");
    workspace.variant("b.c", SAYS_OK);
    assert_eq!(verdicts(&workspace.judge("run", 0), "a.pl"), "SKIP");
    workspace.run("run --strict").exits(2);
    workspace.run("doctor").exits(0).says("missing: no-such-tool was not found");
}

/// Runs with shell scripts in the place of tools, in `home/FOLDER`. `$REAL` is the one replaced.
fn run_with_scripts(workspace: &Workspace, folder: &str, scripts: &[(&str, &str)]) -> Ran {
    for (tool, body) in scripts {
        let (file, real) = (format!("home/{folder}/{tool}"), which::which(tool).unwrap());
        workspace.file(&file, format!("#!/bin/sh\nREAL='{}'\n{body}\n", real.display()));
        let runnable = std::fs::Permissions::from_mode(0o755);
        std::fs::set_permissions(workspace.path(&file), runnable).unwrap();
    }
    let (home, usual) = (workspace.path("home"), std::env::var("PATH").unwrap());
    let path = format!("{}:{usual}", home.join(folder).display());
    Ran::from(workspace.command("run").env("PATH", path).env("HOME", home).output().unwrap())
}

#[test]
fn an_old_jdk_behind_a_shim_works() {
    needs!("javac", "java");
    let workspace = Workspace::problem("");
    let source = "class A { public static void main(String[] a) { System.out.print(1); } }";
    workspace.case("1", "", "1\n").variant("A.java", source).file("home/.version", "8");
    let java = "cat ~/.version >/dev/null && exec $REAL \"$@\"";
    let needs_folder =
        "for word; do [ \"$last\" = -d ] && ! [ -d \"$word\" ] && exit 2; last=$word; done";
    let javac = format!("{needs_folder}\n{java}");
    run_with_scripts(&workspace, "shims", &[("java", java), ("javac", &javac)]).exits(0);
}

#[test]
fn the_standard_of_cpp_suits_the_compiler_and_the_source() {
    needs!("g++");
    let workspace = Workspace::problem("");
    workspace.case("1", "", "ok\n").variant("a.cpp", SAYS_OK);
    let old = "case \"$*\" in *++20*|*++2b*) exit 1;; esac; exec $REAL \"$@\"";
    run_with_scripts(&workspace, "bin", &[("g++", old)]).exits(0);
    let newer =
        format!("#include <utility>\nenum E {{ A }};\nint x = std::to_underlying(A);\n{SAYS_OK}");
    workspace.variant("a.cpp", &newer).judge("run", 0);
}

#[test]
fn a_library_that_only_the_judge_has_is_explained() {
    needs!("gcc", "rustc");
    let workspace = Workspace::problem("");
    workspace.case("1", "", "1\n").variant("a.c", "#include <grader/all.h>\nint main() {}");
    workspace.variant("b.rs", "use fastio::read;\nfn main() { read() }");
    let ran = workspace.run("run").exits(1);
    ran.says("The header grader/all.h was not found").says("The crate fastio was not found");
}

#[test]
fn an_array_that_only_clang_can_capture_is_explained() {
    needs!("g++");
    let workspace = Workspace::problem("");
    let source = "int main(int n, char**) { int a[n][n]; return [&] { return a[0][0] = 0; }(); }";
    let ran = workspace.case("1", "", "1\n").variant("a.cpp", source).run("run").exits(1);
    // On macOS, g++ is clang.
    if cfg!(target_os = "linux") {
        ran.says("g++ cannot capture an array");
    }
}

#[test]
fn a_binary_of_a_cargo_project_gets_its_dependencies() {
    needs!("cargo");
    let workspace = Workspace::new();
    let package =
        |name| format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2021'\n");
    let manifest = package("contest") + "[dependencies]\nmy-io = { path = 'io' }\n[workspace]";
    workspace.file("Cargo.toml", manifest).file("io/Cargo.toml", package("my-io"));
    let source = "fn main() { if cfg!(ONLINE_JUDGE) { print!(\"{}\", my_io::N) } }";
    workspace.file("1.in", "").file("1.out", "1\n").file("src/bin/a.rs", source);
    follows_in(&workspace, |digit| {
        workspace.file("io/src/lib.rs", format!("pub const N: u8 = {digit};"));
    });
}
