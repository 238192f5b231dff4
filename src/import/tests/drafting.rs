use crate::import::{guess_function, scaffold};
use crate::workspace::fixture::{Tree, case_names};
use crate::workspace::{Family, Problem, Role, create};

fn created(family: Family, example: Option<&str>) -> (Tree, Problem) {
    let tree = Tree::new(&[]);
    let files = scaffold("1-my-task", family, example, None).unwrap();
    let problem = create(&tree.root, "1-my-task", &files).unwrap().load().unwrap();
    (tree, problem)
}

#[test]
fn a_starting_problem_has_a_brute_force_and_a_solution() {
    use Family::{C, Cpp, Java, JavaScript, Python, Rust};
    for family in [Rust, C, Cpp, Python, Java, JavaScript] {
        let (_tree, problem) = created(family, None);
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
             sum2 : 1..2147483647; call myTask(words, s, sum2) -> string",
        ),
        (
            "board = [[\"X\",\"O\"],[\"O\",\"O\"]]",
            "h : 1..20; w : 1..20; board[h][w] : [OX]; call myTask(board) -> int",
        ),
    ] {
        let (_tree, problem) = created(Family::C, Some(example));
        let source = problem.spec.as_ref().unwrap().source();
        let lines = source.lines().filter_map(|line| line.split("//").next()).map(str::trim);
        assert_eq!(lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("; "), expected);
        assert!(!problem.cases.is_empty());
    }
}

#[test]
fn plain_samples_get_no_spec_and_odd_literals_a_reason() {
    let (_tree, problem) = created(Family::C, Some("Sample Input\n1 2\nSample Output\n3"));
    assert!(problem.spec.is_none() && problem.cases.len() == 1);
    for (example, reason) in
        [("x = 2.5", "fractions"), ("root = [1,null]", "null"), ("hello", "no example")]
    {
        let error = format!("{:#}", scaffold("p", Family::C, Some(example), None).unwrap_err());
        assert!(error.contains(reason), "{error}");
    }
}

#[test]
fn the_entry_function_is_the_one_that_no_other_calls() {
    let python = "def help(x):\n  return help(x)\ndef min_cost(a):\n  def go(i):\n    return help(i)\n  \
                  return go(0)\nprint(min_cost([1]))";
    let others = [
        "struct Set {\n  Set(int n) {}\n  int idle(int x) { return x; }\n};\nclass Solution {\npublic:\n  \
         int go(int i) {\n    return 0;\n  }\n  int minCost(vector<int>& a)\n  {\n    if (a[0]) {\n    }\n    \
         return go(0);\n  }\n};",
        "class A {\n  private static int minCost(int[] a) {\n  }\n  public static void main(String[] x) {\n    \
         minCost(null);\n  }\n}",
        "const go = (i) => i;\nvar minCost = function(a) {\n  return go(0);\n};",
    ];
    assert_eq!(guess_function(&[python.to_owned()]).unwrap(), "min_cost");
    for source in others {
        assert_eq!(guess_function(&[source.to_owned()]).unwrap(), "minCost", "{source}");
    }
    let rust = "impl Solution {\n    pub fn min_cost(a: Vec<i32>) -> i32 {\n    }\n}";
    assert_eq!(guess_function(&[rust.to_owned(), others[2].to_owned()]).unwrap(), "minCost");
    assert_eq!(guess_function(&["int main() {}".to_owned()]), None);
}
