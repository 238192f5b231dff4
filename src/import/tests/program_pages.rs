//! Pages of programs that read their input, written for these tests in the manner of each site.

use super::pages::{drafted, program_page};

#[test]
fn format_blocks() {
    for (constraints, format, sample, expected) in [
        (
            r"- $1 \leq K \leq N \leq 2\times 10^5$
- $|A_i| \le 10^9\ (1 \le i \le N)$
- All input values are integers.",
            r"> $N$ $K$
> $A_1$ $A_2$ $\ldots$ $A_N$",
            "2 1\n5 -5",
            "N K : 1..2e5, 1..N; A[N] : -1e9..1e9",
        ),
        (
            "1≤N≤105\n1≤Li≤Ri≤N",
            "N\nL1 R1\n⋮\nLN RN",
            "2\n1 2\n2 2",
            "N : 1..1e5; (L R)[N] : 1..N, L..N",
        ),
        (
            "1≤N≤10 \n5\n \n0≤A \ni\n\u{200b}\n <N",
            "N\nA \n1\n\u{200b}\n  … A \nN\n\u{200b}\n ",
            "2\n0 1",
            "N : 1..1e5; A[N] : 0..<N",
        ),
        (
            "- $1 \\le H, W \\le 9$\n- $S_i$ is a string of length $W$ consisting of `0` and `1`.",
            "$H$ $W$\n$S_1$\n$\\vdots$\n$S_H$",
            "2 2\n10\n11",
            "H W : 1..9; S[H][W] : [01]",
        ),
        (
            "- $2 \\le N \\le 9$\n- $1 \\le M \\le \\frac{N(N-1)}{2}$\n- $1 \\le u_i, v_i \\le N$\n- The given graph is simple and connected.",
            "$N$ $M$\n$u_1$ $v_1$\n$:$\n$u_M$ $v_M$",
            "2 1\n2 1",
            "N M : 2..9, 1..N * (N - 1) / 2; (u v)[M] : graph(N) simple connected",
        ),
        (
            "- $1 \\le Q \\le 9$\n- $1 \\le x \\le 5$",
            "$Q$\n$\\text{query}_1$\n$\\vdots$\n$\\text{query}_Q$\nEach query is in one of the following formats:\n$1$ $x$\n$2$",
            "2\n1 3\n2",
            "Q : 1..9; query[Q] either; | 1 x : 1..5; | 2",
        ),
    ] {
        assert_eq!(drafted(&program_page(constraints, format, sample)), expected);
    }
}

#[test]
fn prose() {
    for (input, sample, expected) in [
        (
            "The first line contains an integer t (1≤t≤104\n) — the number of test cases.\n\
             The first line of each test case contains two integers n and k (1≤k≤n≤2⋅105\n).\n\
             The second line contains n distinct integers a1,a2,…,an (1≤ai≤109\n) — the prices.\n\
             It is guaranteed that the sum of n over all test cases does not exceed 2⋅105\n.",
            "1\n2 1\n7 3",
            "tests 1..1e4 total n <= 2e5; n k : 1..2e5, 1..n; a[n] : 1..1e9 distinct",
        ),
        (
            "The first line contains $n$, $q$ ($1 \\le n, q \\le 100$). The second line contains a string $s$ of length $n$ \
             consisting of lowercase Latin letters. Each of the next $q$ lines contains two integers $l_i$ and $r_i$ \
             ($1 \\le l_i \\le r_i \\le n$).",
            "2 1\nab\n1 2",
            "n q : 1..100; s[n] : [a-z]; (l r)[q] : 1..n, l..n",
        ),
        (
            "The only line contains an integer n (1 ≤ n ≤ 50). The hall can always be tiled.",
            "4",
            "n : 1..50; // unread: The hall can always be tiled",
        ),
    ] {
        assert_eq!(drafted(&program_page("", input, sample)), expected);
    }
}

#[test]
fn prose_that_the_samples_must_decide() {
    let count = "The first line contains an integer n (1 ≤ n ≤ 9) — the number of boxes.";
    for (rest, sample, expected) in [
        (
            "The next line holds a sequence of integers w_i (1 ≤ w_i ≤ 50) — their weights. All the weights are distinct.",
            "2\n7 3",
            "w[n] : 1..50 distinct",
        ),
        (
            "The second line contains n integers. The i-th of them is h_i (0 ≤ h_i ≤ 5).",
            "2\n0 5",
            "h[n] : 0..5",
        ),
        (
            "Each of the next n lines contains an integer k_i (1 ≤ k_i ≤ 4), followed by k_i distinct integers \
             c_{i,1}, ..., c_{i,k_i} (1 ≤ c_{i,j} ≤ 7).",
            "2\n1 7\n2 3 4",
            "(k c[k])[n] : 1..4, 1..7 distinct in rows",
        ),
        (
            "Each of the next n lines contains n characters. A \"#\" denotes a full box, and \".\" denotes an empty one. \
             It is guaranteed that there is at least one full box.",
            "2\n#.\n..",
            "s[n][n] : [.#]; where count(s, '#') >= 1",
        ),
        (
            "Each of the next n lines has one of the following forms:\n1 x (1 ≤ x ≤ n) — open a box.\n2 x y (0 ≤ x ≤ y ≤ 3) — move it.",
            "2\n1 2\n2 0 3",
            "query[n] either; | 1 x : 1..n; | 2 x2 y : 0..3, x2..3",
        ),
        (
            "The second line contains a string s, and the third line contains an integer x (1 ≤ x < 10^{40}). \
             String s consists of lowercase Latin letters and has a length from 2 to 6, inclusive.",
            "1\nab\n12",
            "s[2..6] : [a-z]; x[1..40] : [0-9] match \"[1-9][0-9]*\"",
        ),
        (
            "The second line contains n integers a_i (1 ≤ a_i ≤ 5). Note that a box cannot repeat, but a lid can be lost.",
            "1\n5",
            "a[n] : 1..5; // unread: Note that a box cannot repeat, but a lid can be lost",
        ),
    ] {
        let page = program_page("", &format!("{count}\n{rest}"), sample);
        assert_eq!(drafted(&page), format!("n : 1..9; {expected}"));
    }
}

#[test]
fn a_formula_that_a_browser_gives_twice_is_read_once() {
    for input in [
        "The line contains 𝑛n and 𝑘k (1≤𝑘≤𝑛≤1051≤k≤n≤105\u{200b}).",
        "The line contains 𝑛\nn\n and 𝑘\nk\n (1≤𝑘≤𝑛≤105\n1\n≤\nk\n≤\nn\n≤\n10\n5\n).",
        "The line contains \nn\nn and \nk\nk (\n1\n≤\nk\n≤\nn\n≤\n10\n5\n1≤k≤n≤10 \n5\n ).",
    ] {
        assert_eq!(drafted(&program_page("", input, "3 2")), "n k : 1..1e5, 1..n", "{input}");
    }
}

#[test]
fn triangles_neighbours_and_bounds_that_follow_from_others() {
    for (constraints, format, sample, expected) in [
        (
            "- $2 \\le N \\le 8$\n- $1 \\le D_{i,j} \\le 9$",
            "$N$\n$D_{1,2}$ $\\ldots$ $D_{1,N}$\n$\\vdots$\n$D_{N-1,N}$",
            "3\n1 2\n3",
            "N : 2..8; D[i in 1..<N][N - i] : 1..9",
        ),
        (
            "- $2 \\le N \\le 8$\n- $1 \\le A_i \\le 9$\n- $A_i \\neq A_{i+1}$",
            "$N$\n$A_1$ $\\ldots$ $A_N$",
            "2\n1 2",
            "N : 2..8; A[N] : 1..9; where all(i in 1..N - 1, A[i - 1] != A[i])",
        ),
        (
            "- $1 \\le A, B, C$\n- $A + B + C \\le 10$",
            "$A$ $B$ $C$",
            "1 2 3",
            "A B C : 1..8; where A + B + C <= 10",
        ),
    ] {
        assert_eq!(drafted(&program_page(constraints, format, sample)), expected);
    }
}
