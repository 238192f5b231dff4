//! Languages that the user adds or changes.

use crate::cache::follows_in;
use crate::harness::{Workspace, entry, verdicts};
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
