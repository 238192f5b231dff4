//! Files as editors and shells save them give the same result as clean ones.

use std::os::unix::fs::symlink;

use crate::faults::echoing;
use crate::harness::{Workspace, verdicts};
use crate::stage::{SAYS_OK, buildable};

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.replace('\n', "\r\n").encode_utf16().flat_map(unit).collect()
}

/// `text` as each of the usual suspects saves it.
fn savings(text: &str) -> [Vec<u8>; 6] {
    let marked = format!("\u{feff}{text}");
    [
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        marked.clone().into(),
        marked.replace('\n', "\r\n").into(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
    ]
}

/// Prints the bytes of its input as numbers.
const DUMPS: &str =
    "#include <stdio.h>\nint main() { for (int c; (c = getchar()) >= 0;) printf(\"%d \", c); }";

fn dumped(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte} ")).collect()
}

#[test]
fn programs_get_clean_input_except_in_exact_mode() {
    needs!("gcc");
    let (text, workspace) = ("2\n3 é\n", Workspace::problem(""));
    let answers = savings(&format!("{}\n", dumped(text.as_bytes())));
    for (name, (input, answer)) in savings(text).iter().zip(answers).enumerate() {
        workspace.case(&name.to_string(), input, answer);
    }
    workspace.variant("dumps.c", DUMPS).judge("run", 0);
    for (name, input) in savings(text).iter().enumerate() {
        workspace.case(&name.to_string(), input, dumped(input));
    }
    workspace.settings("compare = 'exact'").judge("run", 0);
}

#[test]
fn large_cases_are_cleaned_too() {
    needs!("gcc");
    let (text, workspace) = ("12 345\n".repeat(200_000), echoing("compare = 'lines'"));
    for (name, saved) in savings(&text).iter().enumerate() {
        workspace.case(&format!("in{name}"), saved, &text).case(
            &format!("ans{name}"),
            &text,
            saved,
        );
    }
    workspace.judge("run", 0);
}

#[test]
fn specs_and_settings_are_read_however_they_were_saved() {
    needs!("gcc");
    let workspace = Workspace::problem("");
    let source = "#include <stdio.h>\nint main() { puts(WORD); }";
    workspace.variant("a.c", source).case("1", "2\n4 5\n", "YES\n");
    let files = [
        ("cases/p/input.spec", "\nn : 1..3  // a count\n\na[n] : 0..9\n\n"),
        ("cases/p/problem.toml", "\n# Any case.\nignore_case = true\n\n"),
        ("dissent.toml", "[languages.c]\nflags = ['-DWORD=\"yes\"']\n"),
    ];
    for way in 0..savings("").len() {
        for (path, text) in files {
            workspace.file(path, &savings(text)[way]);
        }
        workspace.judge("run", 0);
    }
    workspace.case("2", "4\n1 1 1 1\n", "YES\n").run("run").exits(2).says("2.in");
}

#[test]
fn with_a_spec_blank_lines_and_spaces_do_not_reach_the_program() {
    needs!("gcc");
    let workspace = Workspace::problem("n : 1..3\na[n] : 0..9\n");
    workspace.variant("dumps.c", DUMPS).case("1", "\r\n 2 \r\n\r\n4\t 5", dumped(b"2\n4 5\n"));
    workspace.judge("run", 0);
}

#[test]
fn pasted_examples_are_read_however_they_were_saved() {
    needs!("gcc");
    for saved in savings("Input\n1 2\n3\n\nOutput\n1 2 3\n") {
        let workspace = echoing("");
        workspace.file("examples.txt", saved).run("import p examples.txt").exits(0);
        assert_eq!(verdicts(&workspace.judge("run", 0), "echo.c"), "AC");
    }
}

#[test]
fn sources_are_built_however_they_were_saved() {
    let sources = [
        ("c", SAYS_OK),
        ("rs", "// é\nfn main() { println!(\"ok\") }\n"),
        ("py", "if True:\n    print('ok')\n"),
        ("js", "// é\nconsole.log('ok')\n"),
        ("java", "class A {\n public static void main(String[] a) { System.out.print(\"ok\"); } }"),
    ];
    let workspace = Workspace::problem("");
    for (extension, source) in sources.iter().filter(|it| !buildable(&[it.0]).is_empty()) {
        let [_, _, _, windows, power_shell, ..] = savings(source);
        workspace.file(&format!("solutions/p/windows.{extension}"), windows);
        workspace.file(&format!("solutions/p/power_shell.{extension}"), power_shell);
    }
    workspace.case("1", "", "ok\n").judge("run", 0);
}

#[test]
fn backups_and_loops_are_neither_cases_nor_variants() {
    needs!("gcc");
    let workspace = echoing("");
    workspace.case("1", "1\n", "1\n");
    for stray in ["1.in~", "1.in.bak", "1.ans.orig", ".1.in.swp", "#1.in#", "._1.in", ".DS_Store"] {
        workspace.file(&format!("cases/p/{stray}"), "2\n");
    }
    for stray in ["echo.c~", "echo.c.bak", ".#echo.c", "._echo.c", "a.out"] {
        workspace.variant(stray, "not C");
    }
    for folder in ["cases/p", "solutions/p"] {
        for (name, target) in [("here", "."), ("up", ".."), ("itself", "itself")] {
            symlink(target, workspace.path(&format!("{folder}/{name}"))).unwrap();
        }
    }
    assert_eq!(workspace.judge("run", 0)["results"].as_array().unwrap().len(), 1);
}

#[test]
fn text_that_cannot_be_decoded_is_refused_with_its_cause() {
    needs!("gcc");
    let cut_short: &[u8] = b"\xff\xfe1\0\n";
    let unmarked = utf16("1\n", u16::to_le_bytes);
    for (input, cause) in
        [(cut_short, "UTF-16"), (b"\xff\xfe\0\x001\0\0\0", "UTF-32"), (&unmarked, "not text")]
    {
        echoing("").case("1", input, "1\n").run("run").exits(2).says("1.in").says(cause);
    }
}

#[test]
fn a_case_beyond_the_stated_size_is_refused_unread() {
    needs!("gcc");
    let workspace = echoing("");
    let sparse = std::fs::File::create(workspace.path("cases/p/1.in")).unwrap();
    sparse.set_len(5 << 30).unwrap();
    workspace.run("run").exits(2).says("1.in").says("4 GiB");
}
