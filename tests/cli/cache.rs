//! Nothing stale is served and nothing is lost, whatever happens to the cache or the disk.

use std::fs;
use std::path::Path;
use std::process::Stdio;

use serde_json::Value;
use walkdir::WalkDir;

use crate::faults::echoing;
use crate::harness::{Ran, Workspace, has, skip, verdicts};
use crate::stage::{SAYS_OK, buildable, result, stage};

fn is_cached(problem: &Value) -> bool {
    problem["results"][0]["cached"] == true
}

/// Checks that `variant` follows each edit of `helper`, which has a 1 in it that it prints.
#[track_caller]
fn follows(variant: (&str, &str), helper: (&str, &str)) {
    if buildable(&[variant.0]).is_empty() {
        return;
    }
    let workspace = Workspace::problem("");
    workspace.case("1", "", "1\n").variant(variant.0, variant.1);
    follows_in(&workspace, |digit| {
        workspace.variant(helper.0, &helper.1.replace('1', digit));
    });
}

#[track_caller]
pub fn follows_in(workspace: &Workspace, set_output: impl Fn(&str)) {
    set_output("1");
    assert!(!is_cached(&workspace.judge("run", 0)));
    set_output("2");
    assert_eq!(workspace.judge("run", 1)["results"][0]["verdict"], "WA");
}

#[test]
fn editing_a_header_or_a_module_rebuilds() {
    let prints = "#include <stdio.h>\nint main() { printf(\"%d\", N); }";
    follows(("a.c", &format!("#include \"my lib.h\"\n{prints}")), ("my lib.h", "#define N 1"));
    follows(("a.cpp", &format!("#include \"../../n.h\"\n{prints}")), ("../../n.h", "#define N 1"));
    follows(
        ("a.rs", "mod _n; fn main() { print!(\"{}\", _n::N) }"),
        ("_n.rs", "pub const N: u8 = 1;"),
    );
    follows(("a.rs", "fn main() { print!(include_str!(\"n.txt\")) }"), ("n.txt", "1"));
}

#[test]
fn editing_an_import_runs_again() {
    follows(("a.py", "from _n import N; print(N)"), ("_n.py", "N = 1"));
    follows(("a.py", "import _lib.n as n; print(n.N)"), ("_lib/n.py", "N = 1"));
    follows(("a.js", "console.log(require('./_my-n.v2').n)"), ("_my-n.v2.js", "exports.n = 1"));
    follows(("a.js", "console.log(require('./table.json')[0])"), ("table.json", "[1]"));
    follows(("a.js", "import n from './_n.mjs';\nconsole.log(n)"), ("_n.mjs", "export default 1"));
    let java = "class A { public static void main(String[] a) { System.out.print(_N.N); } }";
    follows(("a.java", java), ("_N.java", "class _N { static final int N = 1; }"));
}

#[test]
fn editing_a_functions_helper_rebuilds() {
    let sources = [
        ("a.cpp", "#include \"n.h\"\nint f(int n) { return N; }", "n.h", "const int N = 1;"),
        ("a.rs", "mod _n;\nfn f(n: i32) -> i32 { _n::N }", "_n.rs", "pub const N: i32 = 1;"),
        ("a.py", "import _n\ndef f(n): return _n.N", "_n.py", "N = 1"),
    ];
    for (name, source, helper, text) in sources.iter().filter(|it| !buildable(&[it.0]).is_empty()) {
        let workspace = Workspace::problem("n : 0..9\ncall f(n) -> int\n");
        workspace.case("1", "0\n", "1\n").variant(name, source);
        follows_in(&workspace, |digit| {
            workspace.variant(helper, &text.replace('1', digit));
        });
    }
}

#[test]
fn editing_a_flag_rebuilds() {
    needs!("gcc");
    let workspace = Workspace::problem("");
    workspace
        .case("1", "", "1\n")
        .variant("a.c", "#include <stdio.h>\nint main() { printf(\"%d\", N); }");
    follows_in(&workspace, |digit| {
        workspace.settings(&format!("languages.c.flags = '-DN={digit}'"));
    });
}

#[test]
fn editing_a_library_on_the_search_path_runs_again() {
    needs!("python3");
    let workspace = Workspace::problem("");
    workspace.case("1", "", "1\n").variant("a.py", "import mine; print(mine.N)");
    for (library, code) in [("N = 1", 0), ("N = 22", 1)] {
        let mut run = workspace.file("library/mine.py", library).command("run");
        Ran::from(run.env("PYTHONPATH", "library").output().unwrap()).exits(code);
    }
}

#[test]
fn a_result_is_reused_only_far_from_its_limits() {
    needs!("gcc");
    let workspace = stage("acts", &["acts.c"], "");
    workspace.acts(&[("busy", ""), ("roomy", "")], "ok\n");
    let after = |settings: &str| {
        let problem = workspace.settings(settings).run("run --format json").problem();
        ["busy", "roomy"].map(|case| {
            let result = result(&problem, "acts.c", case);
            let origin = if result["cached"] == true { "cached " } else { "" };
            format!("{origin}{}", result["verdict"].as_str().unwrap())
        })
    };
    assert_eq!(after("time_limit = 30"), ["AC", "AC"]);
    assert_eq!(after("time_limit = 30"), ["cached AC", "cached AC"]);
    assert_eq!(after("time_limit = 0.6")[0], "AC");
    assert_eq!(after("time_limit = 0.2")[0], "TLE");
    assert_eq!(after("time_limit = 30\nmemory_limit = 32"), ["AC", "MLE"]);
    assert_eq!(after("time_limit = 30\nmemory_limit = 64"), ["AC", "AC"]);
    assert_eq!(after("time_limit = 30\nmemory_limit = 64"), ["cached AC", "AC"]);
}

#[test]
fn a_reused_output_meets_the_answer_as_it_is_now() {
    needs!("gcc");
    let workspace = echoing("time_limit = 30");
    workspace.case("1", "1\n", "1\n").judge("run", 0);
    assert!(is_cached(&workspace.case("1", "1\n", "2\n").judge("run", 1)));
    assert!(!is_cached(&workspace.case("1", "2\n", "2\n").judge("run", 0)));
    assert!(!is_cached(&workspace.judge("run --no-cache", 0)));
}

/// A problem with a cache that no other test shares.
fn apart() -> Workspace {
    let workspace = Workspace::with_own_cache();
    workspace.variant("a.c", SAYS_OK).variant("b.py", "print('ok')").case("1", "", "ok\n");
    workspace
}

#[test]
fn damaged_entries_are_made_again() {
    needs!("gcc", "python3");
    let damages: [fn(&Path) -> std::io::Result<()>; 4] = [
        |path| fs::write(path, ""),
        |path| {
            let mut bytes = fs::read(path)?;
            bytes.iter_mut().rev().take(2).for_each(|byte| *byte ^= 1);
            fs::write(path, bytes)
        },
        |path| if path.ends_with(".seal") { Ok(()) } else { fs::remove_file(path) },
        |path| fs::remove_file(path).and_then(|()| fs::create_dir(path)),
    ];
    let workspace = apart();
    workspace.judge("run", 0);
    for damage in damages {
        let entries: Vec<_> = WalkDir::new(workspace.cache()).into_iter().flatten().collect();
        for file in entries.iter().filter(|entry| entry.file_type().is_file()) {
            damage(file.path()).unwrap();
        }
        assert!(!is_cached(&workspace.judge("run", 0)));
    }
}

#[test]
fn harnesses_at_once_share_a_cache_and_lose_no_case() {
    needs!("gcc", "python3");
    let workspace = apart();
    std::thread::scope(|scope| {
        for number in 0..4 {
            let workspace = &workspace;
            scope.spawn(move || {
                workspace.pipe("add p", format!("{number}\n")).exits(0);
                workspace.judge("run", 0);
            });
        }
    });
    let mut inputs: Vec<_> = WalkDir::new(workspace.path("cases"))
        .into_iter()
        .flatten()
        .filter(|entry| entry.path().extension() == Some("in".as_ref()))
        .map(|entry| fs::read_to_string(entry.path()).unwrap())
        .collect();
    inputs.sort();
    assert_eq!(inputs, ["", "0\n", "1\n", "2\n", "3\n"]);
    assert_eq!(verdicts(&workspace.judge("run", 0), "a.c"), "AC AC AC AC AC");
}

/// Runs `script` with a file system of `kib` KiB on the folder `small`, which only it sees.
fn with_small_disk(workspace: &Workspace, kib: u32, script: &str, arguments: &str) -> Option<Ran> {
    fs::create_dir_all(workspace.path("small")).unwrap();
    let run = |script: &str| {
        let script = format!("mount -t tmpfs -o size={kib}k none small && {script}");
        let mut command = workspace.through("unshare -rm sh", &script, arguments, "");
        Ran::from(command.stdin(Stdio::null()).output().unwrap())
    };
    if !has("unshare") || run("true").code != Some(0) {
        skip("a private file system cannot be mounted here");
        return None;
    }
    Some(run(script))
}

#[test]
fn a_full_disk_is_never_blamed_on_a_solution() {
    needs!("gcc", "python3");
    let workspace = stage("acts", &["acts.c", "acts.rs"], "");
    workspace.case("1", "fine\n", "ok\n");
    for (kib, variant) in [(4, "acts.c"), (16, "acts.c"), (100, "acts.rs")] {
        let (script, run) = ("DISSENT_CACHE_DIR=small \"$@\"", format!("run -s {variant}"));
        let Some(ran) = with_small_disk(&workspace, kib, script, &run) else { return };
        ran.exits(2).says("free some space or set DISSENT_CACHE_DIR");
    }
    let workspace = stage("", &[], "input_file = 'in'\noutput_file = 'out'");
    workspace.variant("a.py", "open('out', 'w').write('x' * 10**6)").case(
        "1",
        "",
        "x".repeat(1_000_000),
    );
    let ran = with_small_disk(&workspace, 64, "TMPDIR=$PWD/small \"$@\"", "run").unwrap();
    ran.exits(2).says("free some space or set TMPDIR");
}

#[test]
fn a_full_disk_leaves_no_half_of_a_case() {
    let workspace = stage("", &[], "");
    workspace.case("1", "1\n", "1\n").file("short", "2\n").file("long", "3\n".repeat(100_000));
    let script = "cp -r cases solutions small && { \"$@\"; echo $?; ls -A small/cases/p; }";
    for files in ["--input ../long --answer ../short", "--input ../short --answer ../long"] {
        let add = format!("-C small add p {files}");
        let Some(ran) = with_small_disk(&workspace, 64, script, &add) else { return };
        assert_eq!(ran.says("No space left").stdout, "2\n1.ans\n1.in\nproblem.toml\n");
    }
}

#[test]
fn a_kill_while_cases_are_saved_leaves_only_whole_pairs() {
    let workspace = Workspace::problem("");
    let example = |value| format!("Sample Input\n{value}\nSample Output\n{value}\n\n");
    workspace.file("examples.txt", (0..3000).map(example).collect::<String>());
    let mut import =
        workspace.command("import p examples.txt").stdout(Stdio::null()).spawn().unwrap();
    let listed =
        || workspace.path("cases/p").read_dir().unwrap().map(|entry| entry.unwrap().path());
    while listed().count() < 40 && import.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    import.kill().unwrap();
    import.wait().unwrap();
    let whole_pairs = || {
        let inputs = listed().filter(|path| path.extension().is_some_and(|it| it == "in"));
        let read = |path| std::fs::read(path).unwrap();
        inputs.inspect(|it| assert_eq!(read(it.with_extension("ans")), read(it.clone()))).count()
    };
    assert!(whole_pairs() > 0);
    workspace.run("import p examples.txt").exits(0);
    assert_eq!(whole_pairs(), 3000);
}

const PRINTS_N: &str = "#include \"n.h\"\n#include <stdio.h>\nint main() { printf(\"%d\", N); }";

#[test]
fn a_header_is_followed_wherever_it_is_found() {
    needs!("gcc");
    for (setting, changed) in [
        ("flags = '-isystem LIB'", "lib/n.h"),
        ("flags = '-ILIB'", "solutions/p/n.h"),
        ("build = 'gcc -ILIB -o {exe} {source}'", "lib/n.h"),
    ] {
        let workspace = Workspace::problem("");
        let setting = setting.replace("LIB", workspace.path("lib").to_str().unwrap());
        workspace.case("1", "", "1\n").variant("a.c", PRINTS_N);
        workspace.settings(&format!("languages.c.{setting}"));
        follows_in(&workspace, |digit| {
            let file = if digit == "1" { "lib/n.h" } else { changed };
            workspace.file(file, format!("#define N {digit}"));
        });
    }
}

#[test]
fn a_header_that_was_only_asked_for_counts_once_it_is_there() {
    needs!("gcc");
    let workspace = Workspace::problem("");
    let source = "#include <stdio.h>\nint main() {\n#if __has_include(\"local.h\")\n\
        puts(\"2\");\n#else\nputs(\"1\");\n#endif\n}";
    workspace.case("1", "", "1\n").variant("a.c", source).judge("run", 0);
    workspace.variant("local.h", "").judge("run", 1);
}

#[test]
fn a_library_that_is_made_again_is_linked_again() {
    needs!("gcc", "ar");
    let workspace = Workspace::problem("");
    let source = "#include <stdio.h>\nint n(void);\nint main() { printf(\"%d\", n()); }";
    workspace.case("1", "", "1\n").variant("a.c", source);
    workspace.settings(&format!("languages.c.flags = '-L{} -ln'", workspace.path("lib").display()));
    follows_in(&workspace, |digit| {
        workspace.file("lib/n.c", format!("int n(void) {{ return {digit}; }}"));
        let mut make = std::process::Command::new("sh");
        make.args(["-c", "gcc -c n.c && ar rcs libn.a n.o"]).current_dir(workspace.path("lib"));
        assert!(make.status().unwrap().success());
    });
}

#[test]
fn a_full_cache_drops_what_was_used_longest_ago() {
    needs!("gcc");
    let workspace = Workspace::with_own_cache();
    workspace.case("1", "", "ok\n");
    for name in ["a.c", "b.c", "c.c"] {
        // Each program takes between 4 and 6 MiB.
        workspace.variant(name, &format!("char ballast[4 << 20] = \"{name}\";\n{SAYS_OK}"));
    }
    let programs = || {
        let files = WalkDir::new(workspace.cache()).into_iter().flatten();
        let programs = files.filter(|file| file.file_name() == "program");
        programs.map(|file| file.path().to_owned()).collect::<Vec<_>>()
    };
    workspace.judge("run -s a.c", 0);
    let first = programs();
    for name in ["b.c", "c.c", "a.c"] {
        workspace.judge(&format!("run -s {name}"), 0);
    }
    assert_eq!(programs().len(), 3);
    let with_limit = |limit| {
        Ran::from(workspace.command("doctor").env("DISSENT_CACHE_LIMIT", limit).output().unwrap())
    };
    with_limit("7").exits(0);
    assert_eq!(programs(), first);
    with_limit("lots").exits(2).says("DISSENT_CACHE_LIMIT");
}
