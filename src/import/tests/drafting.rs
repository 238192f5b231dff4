use super::scaffold;
use crate::import::scaffold::NewFiles;
use crate::import::starter;
use crate::language;
use crate::workspace::fixture::{TempFolder, case_names};
use crate::workspace::{Problem, Role, create};

fn loaded(files: &NewFiles) -> (TempFolder, Problem) {
    let tree = TempFolder::new(&[]);
    let problem = create(&tree.root, "1-my-task", files).unwrap().load().unwrap();
    (tree, problem)
}

fn created(page: &str) -> (TempFolder, Problem) {
    loaded(&scaffold("1-my-task", page).unwrap())
}

#[test]
fn a_starting_problem_has_a_brute_force_and_a_solution() {
    for language in language::BUILT_IN {
        let (_tree, problem) = loaded(&starter("1-my-task", *language));
        let roles: Vec<Role> = problem.variants.iter().map(|variant| variant.role).collect();
        assert_eq!(roles, [Role::BruteForce, Role::Solution]);
        assert_eq!(case_names(&problem), ["sample/1", "sample/2"]);
    }
}

#[test]
fn a_draft_follows_the_examples() {
    for (example, expected) in [
        (
            "Input: nums = [3,-1,2], k = 2\nOutput: [1.5]",
            "n : 1..100; nums[n] : -100..100; k : 1..n; call myTask(nums, k) -> double[]",
        ),
        (
            "Class:\tA\nMethod:\tf\nReturns:\tint\nMethod signature:\tint f(String[] t)\n\
             0)\n{\"#.\", \"..\"}\nReturns: 1",
            "h : 1..20; w : 1..20; t[h][w] : [.#]; call A.f(t) -> int",
        ),
        (
            "grid = [[1,0]], sr = 0, sc = 1\nOutput: True",
            "h : 1..20; w : 1..20; grid[h][w] : 0..1; sr : 0..<h; sc : 0..<w; \
             call myTask(grid, sr, sc) -> bool",
        ),
        (
            "Input: grid = [[4,0],[0,0]]\nOutput: 4\nInput: grid = [[1,2],[0,1]]\nOutput: 2",
            "h : 2..2; w : 2..2; grid[h][w] : 0..9 sum 4; call myTask(grid) -> int",
        ),
        (
            "Input: n = 3, edges = [[0,1],[1,2]]\nOutput: 9000000000",
            "m : 1..100; n : 1..100; edges[m][2] : 0..<n; call myTask(n, edges) -> long",
        ),
        (
            "Input: words = [\"ab\",\"c\"], s = \"(]\", sum = 2147483647\nOutput: YES",
            "n : 1..100; m : 1..100; words[n][1..10] : [a-z]; s[m] : [(\\]]; \
             sum2 : 1..2^31 - 1; call myTask(words, s, sum2) -> string",
        ),
        (
            "board = [[\"X\",\"O\"],[\"O\",\"O\"]]",
            "h : 1..20; w : 1..20; board[h][w] : [OX]; call myTask(board) -> int",
        ),
    ] {
        let (_tree, problem) = created(example);
        let source = problem.spec.as_ref().unwrap().source();
        let lines = source.lines().filter_map(|line| line.split("//").next()).map(str::trim);
        assert_eq!(lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("; "), expected);
        assert!(!problem.cases.is_empty());
    }
}

#[test]
fn plain_samples_get_no_spec_and_odd_literals_a_reason() {
    let (_tree, problem) = created("Sample Input\n1 2\nSample Output\n3");
    assert!(problem.spec.is_none() && problem.cases.len() == 1);
    for (example, reason) in
        [("s = \"é\"", "ASCII"), ("x = [1,[2]]", "mixes"), ("hello", "no example")]
    {
        let error = format!("{:#}", scaffold("p", example).unwrap_err());
        assert!(error.contains(reason), "{error}");
    }
}
