use crate::compare::Layout;
use crate::workspace::fixture::TempFolder;

fn with_settings(settings: &str) -> TempFolder {
    let settings = format!("cases/p/problem.toml={settings}");
    TempFolder::new(&[&settings, "solutions/p/a.py", "solutions/p/brute_force/slow.rs"])
}

#[test]
fn a_mistake_gets_its_line_and_a_mend() {
    for (settings, mend) in [
        ("time_limt = 1", "did you mean `time_limit`"),
        ("time_limit = -1", "CPU seconds"),
        ("time_limit = nan", "CPU seconds"),
        ("time_limit = '2s'", "numbers bare"),
        ("time_limit\u{a0}= 1", "special space"),
        ("order = 'all'", "any"),
        ("validator_style = 'icpc'", "add validator"),
        ("generator = 'gone.py 5'", "gone.py"),
        ("memory_limit = 268435456", "MiB"),
        ("compare = 'line'", "did you mean `lines`"),
        ("float_tolerance = inf", "tolerance"),
        ("ignore = ['[']", "glob"),
        ("small = 'n < 3'", "input.spec"),
        ("checker = 'gone.cpp'", "gone.cpp"),
        ("checker_style = 'icpc'", "add checker"),
        ("input_file = '../a.in'", "no folder"),
        ("[variants.'slow.rs']", "[variants.\"brute_force/slow.rs\"]"),
        ("[languages.c++]", "quote"),
        ("[languages.pyhton]", "[languages.python]"),
        ("languages.python.compiler = 'pypy'", "use `interpreter`"),
        ("languages.c.flags = 3", "string"),
        ("languages.c.run = 'tcc {src}'", "{source}"),
    ] {
        let error = with_settings(&format!("\u{feff}# comment\r\n{settings}\r\n")).error("p");
        assert!(error.contains("problem.toml:2") && error.contains(mend), "{error}");
    }
}

#[test]
fn limits_and_small_reach_the_right_variants() {
    let tree = with_settings("time_limit = 1\nsmall = 'n < 3'\n[variants.'a.py']\ntime_limit = 5");
    tree.add("cases/p/input.spec=n : 1..9\ncall f(n) -> double[]");
    let problem = tree.load("p");
    let seen: Vec<_> =
        problem.variants.iter().map(|it| (it.limits.time, it.small.is_some())).collect();
    assert_eq!(seen, [(1.0, true), (5.0, false)]);
    let comparison = problem.rules.comparison;
    assert_eq!((comparison.layout, comparison.absolute_tolerance), (Layout::Structure, Some(1e-6)));
}

#[test]
fn problem_languages_lie_over_the_workspaces() {
    let tree = with_settings("[languages.python]\nflags = '-X \"a b\"'");
    tree.add(
        "dissent.toml=[languages.python]\ninterpreter = './venv/python'\n\
         [languages.go]\nextensions = ['.go']\nbuild = 'go build -o {exe} {source}'",
    );
    tree.add("solutions/p/b.go");
    let problem = tree.load("p");
    let language = |i: usize| &problem.variants[i].source.as_ref().unwrap().language;
    assert_eq!(language(1).interpreter, [tree.root.join("venv/python").to_str().unwrap()]);
    assert_eq!(language(1).flags, ["-X", "a b"]);
    assert_eq!((language(2).is_custom(), &*language(2).run[0]), (true, "{exe}"));
}
