//! `dissent add`.

use crate::harness::Workspace;

const DOUBLE: &str = "print(2 * int(input()))";
const SQUARE: &str = "print(int(input()) ** 2)";

fn file_count(workspace: &Workspace) -> usize {
    std::fs::read_dir(workspace.path("cases/p")).unwrap().count()
}

#[test]
fn the_answer_comes_from_a_file_the_brute_force_or_the_majority() {
    needs!("python3");
    let workspace = Workspace::problem("");
    workspace.file("in.txt", "\u{feff}1\r\n").file("out.txt", "2\r\n");
    workspace.run("add p --input in.txt --answer out.txt --name edge/one").exits(0).says("out.txt");
    assert_eq!(
        ["in", "ans"].map(|it| workspace.read(&format!("cases/p/edge/one.{it}"))),
        ["1\n", "2\n"]
    );

    workspace.variant("a.py", DOUBLE).variant("b.py", DOUBLE).variant("wrong_answer/c.py", SQUARE);
    workspace.pipe("add p", "3\n").exits(0).says("a.py").says("b.py");
    assert_eq!(workspace.read("cases/p/1.ans"), "6\n");
    workspace.variant("brute.py", SQUARE).pipe("add p", "4\n").exits(1).says("from brute.py");
    assert_eq!(workspace.read("cases/p/2.ans"), "16\n");
}

#[test]
fn with_no_reference_the_input_is_saved_alone_and_the_outputs_are_shown() {
    needs!("python3");
    let workspace = Workspace::problem("");
    workspace.variant("a.py", DOUBLE).pipe("add p", "17\n").exits(0).says("34");
    workspace.variant("b.py", SQUARE).pipe("add p", "19\n").exits(1).says("38").says("361");
    assert_eq!((workspace.read("cases/p/2.in"), file_count(&workspace)), ("19\n".into(), 2));
    workspace.pipe("add p -s b", "5\n").exits(0).says("from b.py");
    assert_eq!(workspace.read("cases/p/3.ans"), "25\n");
}

#[test]
fn nothing_is_overwritten_and_nothing_is_stored_twice() {
    let workspace = Workspace::problem("n : 1..9");
    workspace.case("first", "1\n", "2\n").file("answer", "4\n");
    workspace.pipe("add p --answer answer", "1 \r\n").exits(0).says("first");
    workspace.pipe("add p --answer answer --name first", "2\n").exits(2).says("taken");
    workspace.pipe("add p --answer answer --name ../out", "2\n").exits(2);
    workspace.pipe("add p --answer answer", "10\n").exits(2).says("1..9");
    workspace.pipe("add p --answer answer", "").exits(2).says("empty");
    workspace.pipe("add p --answer missing", "2\n").exits(2).says("missing");
    workspace.pipe("add p --answer -", "2\n").exits(2).says("standard input");
    assert_eq!((workspace.read("cases/p/first.in"), file_count(&workspace)), ("1\n".into(), 3));
}

#[test]
fn literals_are_stored_as_text_with_their_lengths() {
    let workspace = Workspace::problem("h w k : 1..9\ngrid[h][w] : [.#]\ncall f(grid, k) -> int");
    workspace.file("answer", "0\n");
    for (k, literal) in (1..).zip([
        r##"grid = ["#..", ".#."], k = 1"##,
        "{\"#..\",\n \".#.\"}, 2",
        "[['#','.','.'],['.','#','.']]\n3",
        "k = 4\ngrid = [“#..”, “.#.”]",
    ]) {
        workspace.pipe("add p --answer answer", literal).exits(0);
        assert_eq!(workspace.read(&format!("cases/p/{k}.in")), format!("2 3 {k}\n#..\n.#.\n"));
    }
    workspace.pipe("add p", "Input: grid = [\"#\"], k = 5\nOutput: 7").exits(0).says("pasted");
    assert_eq!(workspace.read("cases/p/5.ans"), "7\n");
    workspace.pipe("add p --answer answer", r##"["#..", "."], 1"##).exits(2);
}
