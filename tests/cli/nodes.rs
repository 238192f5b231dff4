//! Functions that take or give single nodes, LeetCode's `Node` classes and prefixes, and promises
//! about their results.

use crate::harness::{Workspace, entry, has, verdicts};

const GRAPH: &str = "n m : 0..9, max(n-1, 0)..20\n(u v)[m] : graph(n) simple connected
call copy(neighbors(u, v)) -> neighbors";

/// Adds each of the `sources` whose toolchain is here, and has them all pass.
fn all_pass(workspace: &Workspace, sources: &[(&str, &str, &str)]) {
    for (_, name, source) in sources.iter().filter(|(tool, ..)| has(tool)) {
        workspace.variant(name, source);
    }
    workspace.run("run --strict").exits(0);
}

#[test]
fn every_language_copies_a_graph() {
    needs!("python3", "node");
    let workspace = Workspace::problem(GRAPH);
    workspace.pipe("add p", "Input: adjList = [[3,2],[1],[1]]\nOutput: [[3,2],[1],[1]]").exits(0);
    workspace.case("empty", "0 0\n", "[]\n");
    let sources = [
        ("python3", "a.py", "def copy(a): return deepcopy(a)"),
        (
            "node",
            "a.js",
            "function copy(a, to = []) { if (!a || to[a.val]) return a && to[a.val];
               const b = (to[a.val] = new _Node(a.val));
               for (const c of a.neighbors) b.neighbors.push(copy(c, to));
               return b; }",
        ),
        (
            "gcc",
            "a.c",
            "struct Node* of(struct Node* a, struct Node** to) { if (to[a->val]) return to[a->val];
               struct Node* b = to[a->val] = malloc(sizeof *b); *b = *a; b->neighbors = malloc(99);
               for (int i = 0; i < a->numNeighbors; i++) b->neighbors[i] = of(a->neighbors[i], to);
               return b; }
             struct Node* copy(struct Node* a) { struct Node* to[10] = {0}; return a ? of(a, to) : a; }",
        ),
        (
            "g++",
            "a.cpp",
            "struct Solution { Node* to[10]; Node* copy(Node* a) {
               if (!a || to[a->val]) return a ? to[a->val] : a;
               Node* b = to[a->val] = new Node(a->val);
               for (Node* c : a->neighbors) b->neighbors.push_back(copy(c));
               return b; } };",
        ),
        (
            "javac",
            "a.java",
            "class Solution { Node[] to = new Node[10]; Node copy(Node a) {
               if (a == null || to[a.val] != null) return a == null ? a : to[a.val];
               Node b = to[a.val] = new Node(a.val);
               for (Node c : a.neighbors) b.neighbors.add(copy(c));
               return b; } }",
        ),
        (
            "go",
            "a.go",
            "func of(a *Node, to []*Node) *Node { if a == nil { return nil }
               if to[a.Val] == nil { b := &Node{Val: a.Val}; to[a.Val] = b
                 for _, c := range a.Neighbors { b.Neighbors = append(b.Neighbors, of(c, to)) } }
               return to[a.Val] }\nfunc Copy(a *Node) *Node { return of(a, make([]*Node, 10)) }",
        ),
        (
            "dotnet",
            "a.cs",
            "class Solution { Node[] to = new Node[10]; public Node Copy(Node a) {
               if (a == null || to[a.val] != null) return a == null ? a : to[a.val];
               Node b = to[a.val] = new Node(a.val);
               foreach (Node c in a.neighbors) b.neighbors.Add(Copy(c));
               return b; } }",
        ),
    ];
    all_pass(&workspace, &sources);
}

#[test]
fn variants_that_agree_on_no_copy_all_fail() {
    needs!("python3", "node");
    let workspace = Workspace::problem(GRAPH);
    workspace.variant("a.py", "def copy(a): return a").variant("a.js", "const copy = (a) => a;");
    let report = workspace.judge("exhaust --max-size 2 --no-save", 1);
    for name in ["a.py", "a.js"] {
        assert_eq!(entry(&report, "findings", name)["input"], "1 0\n");
    }
    workspace.case("1", "1 0\n", "[[]]\n").variant("a.rs", "fn copy(a: Graph) -> Graph { a }");
    workspace.run("run").exits(1).says("it is no copy").says("`Node`, which this language lacks");
}

#[test]
fn variants_that_agree_on_no_result_all_fail_in_any_call() {
    needs!("python3");
    for (ending, reason) in [("return 9", "it returned 9"), ("exit(0)", "did not return")] {
        let workspace = Workspace::problem("tests 2..2\na[1] : 0..1\ncall f(a) -> a prefix");
        let source = format!("def f(a):\n    if a == [1]: {ending}\n    return 1");
        workspace.variant("a.py", &source).variant("b.py", &source);
        workspace.file("cases/p/1.in", "2\n0\n1\n").run("run").exits(1).says(reason);
        workspace.run("stress --count 99 --no-save --where 'a[0] == 0'").exits(0);

        let source =
            format!("n = []\ndef f(a):\n    if n: {ending}\n    n.append(1)\n    return 1");
        workspace.variant("a.py", &source).variant("b.py", &source);
        let report = workspace.judge("exhaust --no-save", 1);
        for name in ["a.py", "b.py"] {
            let finding = entry(&report, "findings", name).to_string();
            assert!(finding.contains(reason) && !finding.contains("keeps state"), "{finding}");
        }
    }
}

#[test]
fn every_language_takes_a_node_and_gives_a_prefix() {
    needs!("python3", "node");
    let workspace = Workspace::problem(
        "a[2] : 0..9\nt[1..9] : 0..99 distinct binary\np : 0..<len(t)\ncall f(a, t, t[p]) -> a prefix",
    );
    workspace.pipe("add p", "Input: a = [0,0], t = [5,3,8], p = 8\nOutput: 1, a = [8,_]").exits(0);
    workspace.pipe("add p", "Input: a = [0,1], t = [5,3,8], p = 5\nOutput: 2, a = [5,1]").exits(0);
    let sources = [
        ("python3", "a.py", "def f(a, t, p):\n    a[0] = p.val\n    a.append('_')\n    return 1 + (t is p)"),
        ("node", "a.js", "function f(a, t, p) { a[0] = p.val; return 1 + (t === p); }"),
        (
            "gcc",
            "a.c",
            "int f(int* a, int aSize, struct TreeNode* t, struct TreeNode* p) { *a = p->val; return 1 + (t == p); }",
        ),
        ("g++", "a.cpp", "int f(vector<int>& a, TreeNode* t, TreeNode* p) { a[0] = p->val; return 1 + (t == p); }"),
        ("javac", "a.java", "int f(int[] a, TreeNode t, TreeNode p) { a[0] = p.val; return t == p ? 2 : 1; }"),
        ("go", "a.go", "func f(a []int, t, p *TreeNode) int { a[0] = p.Val; if t == p { return 2 }; return 1 }"),
        ("dotnet", "a.cs", "int F(int[] a, TreeNode t, TreeNode p) { a[0] = p.val; return t == p ? 2 : 1; }"),
        (
            "rustc",
            "a.rs",
            "type Tree = Option<Rc<RefCell<TreeNode>>>;
             fn f(a: &mut Vec<i32>, t: Tree, p: Tree) -> i32 { let (t, p) = (t.unwrap(), p.unwrap());
               a[0] = p.borrow().val; 1 + Rc::ptr_eq(&t, &p) as i32 }",
        ),
    ];
    all_pass(&workspace, &sources);
}

#[test]
fn each_class_of_node_is_written_as_it_was_pasted() {
    needs!("python3", "node");
    for (declared, passed, class, literal) in [
        ("n : 0..9\n(v to)[n] : 0..9, -1..<n", "v, to", "random", "[[7,null],[8,0]]"),
        (
            "n : 0..9\nv[n] : 0..9\np[i in 1..<n] : 0..<i",
            "v, p",
            "children",
            "[1,null,2,3,null,null,4]",
        ),
        ("n : 1..4\ng[n][n] : 0..1", "g", "quad", "[[0,1],[1,0],[1,1],[1,1],[1,0]]"),
    ] {
        let workspace =
            Workspace::problem(&format!("{declared}\ncall f({class}({passed})) -> {class}"));
        workspace.variant("a.py", "def f(a): return deepcopy(a)");
        workspace.variant(
            "a.js",
            "const f = (a) => require('v8').deserialize(require('v8').serialize(a));",
        );
        workspace.pipe("add p", format!("Input: {literal}\nOutput: {literal}")).exits(0);
        let report = workspace.judge("run", 0);
        assert_eq!(["a.py", "a.js"].map(|name| verdicts(&report, name)), ["AC"; 2]);
    }
}

#[test]
fn a_promise_drops_inputs_on_the_word_of_the_trusted_and_hides_no_bug() {
    needs!("python3", "node");
    let workspace = Workspace::problem("n : 0..40\ncall power(n) -> int\nwhere result < 2^31");
    workspace.variant("exact.py", "def power(n): return 3 ** n");
    workspace.variant("wraps.js", "const power = (n) => (n ? Math.imul(3, power(n - 1)) : 1);");
    let counts = || {
        let report = workspace.judge("exhaust --max-size 40", 0);
        [&report["checked"], &report["unchecked"], &report["scope"]["refused"]]
            .map(|it| it.as_u64())
    };
    assert_eq!(counts(), [Some(20), Some(21), None]);

    workspace.variant("brute.py", "def power(n): return pow(3, n)");
    assert_eq!(counts(), [Some(20), Some(0), Some(21)]);
    workspace
        .run("exhaust --max-size 40")
        .exits(0)
        .says("Dropped 21 inputs")
        .says("`result < 2^31`");
    workspace.pipe("add p", "20\n").exits(2).says("breaks the promise");

    workspace.variant("exact.py", "def power(n): return 3 ** n + (n == 5) * 2 ** 32");
    let report = workspace.judge("exhaust --max-size 40", 1);
    assert_eq!(entry(&report, "findings", "exact.py")["input"], "5\n");
}

#[test]
fn an_argument_that_is_compared_with_a_result_is_pointed_out() {
    needs!("python3");
    let workspace = Workspace::problem("a[2] : 0..9\ncall f(a) -> int[]");
    workspace.variant("changes.py", "def f(a): a.sort()").case("1", "2 1\n", "[1,2]\n");
    assert!(!workspace.run("run").exits(0).all().contains("returns nothing"));
    workspace.variant("returns.py", "def f(a): return sorted(a)");
    workspace.run("run").exits(0).says("changes.py returns nothing").says("`-> a`");
    workspace.variant("forgets.py", "def f(a) -> List[int]: a.sort()");
    workspace.run("run").exits(1).says("`f` returns nothing, but input.spec expects int[]");
}

#[test]
fn no_order_is_free_within_a_tree() {
    needs!("python3");
    let workspace = Workspace::problem("n : 1..1\ncall f(n) -> binary[]");
    let source = "T = TreeNode\ndef f(n): return [T(4), T(1, T(2), T(3))]";
    workspace.variant("a.py", source).case("1", "1\n", "[[1,3,2],[4]]\n");
    assert!(!workspace.run("run").exits(1).all().contains("any-nested"));
    workspace.settings("order = \"any-nested\"").run("run").exits(1);
    workspace.case("1", "1\n", "[[1,2,3],[4]]\n").run("run").exits(0);
}
