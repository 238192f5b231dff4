//! Go, TypeScript, C# and Kotlin: their lanes, their drivers and their messages.

use serde_json::Value;

use crate::harness::{Workspace, entry, verdicts};
use crate::lanes::{SUM, SUM_SPEC};

fn variants(report: &Value) -> impl Iterator<Item = (&str, &Value)> {
    let all = report["variants"].as_array().unwrap().iter();
    all.map(|it| (it["variant"].as_str().unwrap(), it)).filter(|it| !it.0.starts_with("brute"))
}

/// The fixtures are named as `lanes.rs` describes.
fn keeps_its_lane_and_its_verdict(folder: &str, lane: &str) {
    let workspace = Workspace::problem(SUM_SPEC);
    workspace.copy(&format!("tests/fixtures/lanes/{folder}"), "solutions/p");
    workspace.variant("brute.rs", SUM).settings("time_limit = 10");
    let report = workspace.judge("exhaust --max-size 3 --no-save", 1);
    assert!(!report["findings"].as_array().unwrap().is_empty(), "{report}");
    for (name, variant) in variants(&report) {
        let stays = !name.starts_with("ok_stepdown");
        assert!((variant["lane"] == lane) == stays || !cfg!(target_os = "linux"), "{variant}");
        if name.starts_with("ok_") {
            assert_eq!((&variant["failures"], &variant["compared"]), (&0.into(), &39.into()));
        } else {
            let finding = entry(&report, "findings", name);
            assert_eq!(finding["verdict"], name[..2].to_uppercase(), "{finding}");
            assert_eq!(finding["input"], "3\n0 0 2\n", "{finding}");
        }
    }
}

#[test]
fn go_programs() {
    needs!("go");
    keeps_its_lane_and_its_verdict("go", "reset");
}

#[test]
fn csharp_programs() {
    needs!("dotnet");
    keeps_its_lane_and_its_verdict("csharp", "reset");
}

#[test]
fn typescript_programs() {
    needs!("tsc", "node");
    keeps_its_lane_and_its_verdict("typescript", "context");
}

#[test]
fn kotlin_programs() {
    needs!("kotlinc", "java", "javac");
    keeps_its_lane_and_its_verdict("kotlin", "loader");
}

/// Each of the three `sources` must do as the Python one does, in a fast lane.
fn agrees_with_python(spec: &str, python: &str, sources: [&str; 3]) {
    needs!("python3", "go", "tsc", "node", "dotnet");
    let workspace = Workspace::problem(spec);
    workspace.variant("brute.py", python).settings("time_limit = 10");
    for (name, source) in ["a_test.go", "b.ts", "c, d.cs"].into_iter().zip(sources) {
        workspace.variant(name, source);
    }
    let report = workspace.judge("stress --count 80 --seed 1", 0);
    assert_eq!(variants(&report).count(), 3);
    for (_, variant) in variants(&report) {
        assert!(variant["compared"].as_u64() > Some(30), "{variant}");
        assert!(variant["lane"] != "fresh" || !cfg!(target_os = "linux"), "{variant}");
    }
}

#[test]
fn trees_and_lists_go_in_and_come_out() {
    agrees_with_python(
        "n : 0..5\nroot[n] : -9..9 binary\nm : 0..3\nhead[m] : -9..9 linked\n\
         call graft(root, head) -> binary",
        "def graft(root, head):
    return graft(TreeNode(head.val, None, root), head.next) if head else root\n",
        [
            "func graft(root *TreeNode, head *ListNode) *TreeNode {
                for list := head; list != nil; list = list.Next { root = &TreeNode{list.Val, nil, root} }
                return root
            }",
            "function graft(root: TreeNode | null, head: ListNode | null): TreeNode | null {
                return head ? graft(new TreeNode(head.val, null, root), head.next) : root;
            }",
            "public class Solution { public TreeNode Graft(TreeNode root, ListNode head) =>
                head == null ? root : Graft(new TreeNode(head.val, null, root), head.next); }",
        ],
    );
}

#[test]
fn a_grid_of_characters_is_changed_in_place() {
    agrees_with_python(
        "h : 1..3\ngrid[h][2] : [a\"\\\\]\nword[1..3] : [x-z]\nflag : {false, true}\n\
         call mark(grid, word, flag) -> grid",
        "def mark(grid: List[List[str]], word, flag):
    grid[0][flag] = max(word)\n",
        [
            "package leetcode\nimport \"fmt\"\nfunc main() { fmt.Println(1) }
            func mark(grid [][]byte, word string, flag bool) {
                at := map[bool]int{true: 1}[flag]
                grid[0][at] = slices.Max([]byte(word))
            }",
            "export function mark(grid: string[][], word: string, flag: boolean): void {
                grid[0][+flag] = [...word].sort().pop() as number;
            }",
            "namespace Puzzles; class Solution {
                static void Mark(int other) {}
                public void Mark(char[][] grid, string word, bool flag) { grid[0][flag ? 1 : 0] = word.Max(); }
            }",
        ],
    );
}

#[test]
fn a_class_answers_its_operations() {
    agrees_with_python(
        "start : 0..3\nclass Mean(start) ops[1..6]\n  | add(value) : -9..9\n  | get() -> double\n  \
         | all() -> int[]",
        "class Mean:
    def __init__(self, start): self.values = [start]
    def add(self, value): self.values.append(value)
    def get(self): return sum(self.values) / len(self.values)
    def all(self): return sorted(self.values)\n",
        [
            "type Mean struct { values []int; sum int }
            func Constructor(start int) Mean { return Mean{[]int{start}, start} }
            func (this *Mean) Add(value int) { this.values = append(this.values, value); this.sum += value }
            func (this Mean) Get() float64 { return float64(this.sum) / float64(len(this.values)) }
            func (this *Mean) All() []int { sort.Ints(this.values); return this.values }",
            "class Mean {
                private values: number[] = [];
                constructor(start: number) { this.add(start); }
                add(value: number): void { this.values.push(value); }
                get(): number { return this.values.reduce((a, b) => a + b) / this.values.length; }
                all(): number[] { return this.values.sort((a, b) => a - b); }
            }",
            "public class Mean(int start) {
                List<int> values = [start];
                public void Add(int value) => values.Add(value);
                public double Get() => values.Average();
                public IList<int> All() => values.Order().ToList();
            }",
        ],
    );
}

#[test]
fn errors_name_the_users_file_and_line() {
    needs!("go", "tsc", "node", "dotnet");
    let workspace = Workspace::problem("n : 0..9\ncall f(n) -> int");
    let sources = [
        ("broken.go", "CE", "func f(n int) int {\n\treturn missing\n}"),
        ("broken.ts", "CE", "function f(n: number): number {\n  return n +;\n}"),
        ("broken.cs", "CE", "class Solution { int F(int n) {\n  return missing;\n} }"),
        ("fails.go", "RE", "func f(n int) int {\n\treturn 1 / n\n}"),
        ("fails.ts", "RE", "type N = number;\nfunction f(n: N): N { return missing(n); }"),
        ("fails.cs", "RE", "class Solution { int F(int n) {\n  throw new Exception();\n} }"),
    ];
    for (name, _, source) in sources {
        workspace.variant(name, source);
    }
    let report = workspace.case("1", "0\n", "0\n").judge("run", 1);
    let said = workspace.run("run").all();
    for (name, verdict, _) in sources {
        assert_eq!(verdicts(&report, name), verdict);
        let forms = [":2", "(2,", ":line 2"].map(|line| format!("{name}{line}"));
        assert!(forms.iter().any(|form| said.contains(form)), "{name}: {said}");
    }
}

#[test]
fn doctor_says_how_to_get_each_toolchain() {
    let workspace = Workspace::new();
    let output = workspace.command("doctor").env("PATH", workspace.path("none")).output().unwrap();
    crate::harness::Ran::from(output)
        .says("go was not found; install Go from")
        .says("dotnet was not found; install the .NET SDK")
        .says("tsc was not found; install Node.js, then `npm install -g typescript`")
        .says("kotlinc was not found; install the Kotlin");
}
