use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{pasted, scaffold, shown, spec};
use crate::import::{typed_answer, typed_input};

const LIST: &str = "n : 1..9\na[n] : -9..9\nk : 0..9\ncall f(a, k) -> int";
const GRID: &str = "h w : 1..9\nt[h][w] : [.#]\ncall f(t) -> int";

fn taken(spec_text: Option<&str>, text: &str) -> Vec<String> {
    let batch = pasted(spec_text.map(spec).as_ref(), text, "paste");
    assert!(batch.unread.is_empty(), "{text}\n{}", batch.unread.join("\n"));
    shown(&batch)
}

#[test]
fn one_example_in_many_dresses() {
    for text in [
        "Example 1:\n\nInput: a = [1,-2], k = 3\nOutput: 4\nExplanation: it is so.\n[1,2]   7",
        "* input: a = [1,\n   -2]\n  k = 3\n* output: 4",
        "**Input:** a = \\[1,−2\\], k\u{a0}=\u{a0}3  \n**Output:** 4",
        "- **Input**: `a = [1,-2]`, `k = 3`\n- **Output**: `4`",
        "Example: Input: k = 3, a[] = {1, -2} Output: 4",
        "```text\nInput: a = (1, -2); k = 3\nOutput: 4  # by hand\n```",
        "<pre>\n<strong>Input:</strong> a = [1,-2], k = 3\n<strong>Output:</strong> 4\n</pre>",
        "// 示例 1：\n//输入：a = [1,-2], k = 3\n//输出：4\n//解释：1",
        "/*\n * Input:\n * [1,-2]\n * 3\n * Output:\n * 4\n */",
        "Input\na =\n[1,-2]\nk =\n3\nStdout\n7\nOutput\n5\nExpected\n4",
        "input:\n[1,-2]\n3\noutput:\n4\n",
        "Class: A\nMethod: f\nReturns: int\nExamples\n0)\n\t\n{1, -2}\n\n3\n\nReturns: 4\nSo it is.",
        "Test Arguments\tExpected Results\tSuccess\n{1, -2},\n3\t\t4\t\tPassed",
        "| a | k | answer |\n|---|---|---|\n| `[1,-2]` | 3 | 4 |",
        "a = [1,-2], k = 3     4",
        "Sample Input 1\nCopy\n2\n1 -2\n3\nSample Output 1\nCopy\n4\nWe can take both of them.",
    ] {
        assert_eq!(taken(Some(LIST), text), ["2/1 -2/3=4"], "{text}");
    }
}

#[test]
fn later_examples_need_no_label() {
    let text = "input:\na = [1]\nk = 2\noutput: 3\n(The list is drawn below:)\n11\n\n\
                a = [4]\nk = 5\noutput: -1\n(So is this:)\n44";
    assert_eq!(taken(Some(LIST), text), ["1/1/2=3", "1/4/5=-1"]);
    let text = "```\n{\"#.\",\n \".#\"}\n```\nReturns: 1\n\nOne move will do.\n\n{“..”}\nReturns: -1\n\
                {\"##\"}\t\t0\t\tPassed";
    assert_eq!(taken(Some(GRID), text), ["2 2/#./.#=1", "1 2/..=-1", "1 2/##=0"]);
}

#[test]
fn descriptions_and_explanations_are_not_data() {
    let codeforces = "Input\nThe first line holds the number of rows.\nOutput\nPrint the answer.\n\
                      Examples\ninputCopy\n2\n# .\n* #\noutputCopy\nYES\n1 2\nNote\nIt is so.";
    assert_eq!(taken(None, codeforces), ["2/# ./* #=YES/1 2"]);
    assert_eq!(taken(None, "Sample Input\nnote\nSample Output\n1\nanswer\n2"), ["note=1/answer/2"]);
    let explained = "Input: n = 2\nOutput:\n1\n2\n\nHalf of it is counted below.\nAnswer: 7";
    assert_eq!(taken(Some("n : 1..9"), explained), ["2=1/2"]);
    let markdown = "# Sample Input 1\n```\n# #\n```\n# Sample Output 1\n```\n1\n\n2\n```\n3";
    assert_eq!(taken(None, markdown), ["# #=1//2"]);
    assert_eq!(taken(None, "// Input:\n// 1 2\n// Output:\n// 3\nint main() {}"), ["1 2=3"]);
}

#[test]
fn explanations_and_tables_around_a_page_add_nothing() {
    let (first, second) = ("Input: a = [1], k = 2\nOutput: 3\n", "a = [4], k = 5\nOutput: 6\n");
    let page = format!("{first}Input: {second}");
    for text in [
        format!(
            "{first}Explanation: it calls itself with\na = [9], k = 9\nreturns: 9\nInput: {second}"
        ),
        format!("{first}Explanation:\na: [1]\nexpected: [2]\nInput: {second}"),
        format!("{first}Explanation: here\nx = 3\n\n{second}"),
        page.lines().flat_map(|line| ["| ", line, " |\n"]).collect(),
        page.replace('\n', "\n|\n||\n|\n"),
        "assert f([1], 2) == 3\nprint(f([4], k=5))  # 6".to_owned(),
    ] {
        assert_eq!(taken(Some(LIST), &text), ["1/1/2=3", "1/4/5=6"], "{text}");
    }
    let tutorial = "Input: A list is given with a number to look for.\nExample: a = [1], k = 2\n\
                    Constraints:\nOutput: Give the number of its neighbours here.\nExample: Output: 3";
    assert_eq!(taken(Some(LIST), tutorial), ["1/1/2=3"]);
}

#[test]
fn plain_samples_keep_exactly_their_lines() {
    for (text, input, answer) in [
        ("Sample Input 1\n1\nSample Output 1\n2\nExplanation of sample 1\n1 + 1", "1\n", "2\n"),
        ("Sample Input 1\n1\nSample Output 1\n", "1\n", ""),
        ("Sample Input 1\n1\nSample Output 1\n2\n\nNONE\n\n3", "1\n", "2\n\nNONE\n\n3\n"),
        ("Sample Input 1\n```\nab\n\n```\nSample Output 1\n```\n2\n```", "ab\n\n", "2\n"),
        ("```output1\n2\n\n```\n```input1|2\n1\n```", "1\n", "2\n"),
        (
            "<div class=\"title\">Input</div><pre>\n<div>1</div><div>a &lt; b</div></pre><div>Output</div><pre>\n2\n</pre>",
            "1\na < b\n",
            "2\n",
        ),
    ] {
        let cases = pasted(None, text, "paste");
        let [case] = &cases.examples[..] else { panic!("{text}: {cases:?}") };
        assert_eq!(
            (&case.input[..], case.answer.as_deref()),
            (input.as_bytes(), Some(answer.as_bytes()))
        );
    }
}

#[test]
fn what_cannot_be_read_is_named_with_its_line() {
    for (bad, reason) in [
        ("Input: a = [1,, k = 1\nOutput: 1", "expected a value"),
        ("Input: a = [10], k = 1\nOutput: 1", "10"),
        ("Input: a = [1]\nOutput: 1", "do not match"),
        ("Input: a = [1], k = 1\nOutput: 2, a = [1,_]", "one value"),
        ("Input: a = [1], k = 1\nOutput: [1]", "type"),
        ("Input: a = [1], k = 1\nOuput: 1", "expected a value"),
        ("Example 2:\nf([1], 1) == 1", "found no"),
        ("{1, 1\t\t1\t\tPassed", "comma"),
        ("Returns: 7", "input before"),
    ] {
        let text = format!("Input: a = [1], k = 2\nOutput: 3\n{bad}");
        let batch = pasted(Some(&spec(LIST)), &text, "paste");
        assert_eq!(shown(&batch), ["1/1/2=3"], "{bad}");
        let [unread] = &batch.unread[..] else { panic!("{bad}: {:?}", batch.unread) };
        assert!(unread.starts_with("paste:3: ") && unread.contains(reason), "{unread}");
    }
    assert!(pasted(None, "Input: a = [1]\nOutput: 1", "paste").unread[0].contains("input.spec"));
}

#[test]
fn typed_input_takes_either_form() {
    let typed =
        |spec_text, text: &str| typed_input(Some(&spec(spec_text)), text.as_bytes(), "typed");
    for text in ["\u{feff}2\r\n1  -2\r\n3", "[1,-2]\n3", "a = [1,-2], k = 3", "Input: [1,-2], 3"] {
        assert_eq!(typed(LIST, text).unwrap().input, b"2\n1 -2\n3\n", "{text}");
    }
    assert_eq!(typed(GRID, "{\"#\"}\nReturns: 0").unwrap().answer.unwrap(), b"0\n");
    let swapped = "a b : 1..9\ncall f(b, a) -> int";
    assert_eq!(typed(swapped, "1 2").unwrap().input, b"1 2\n");
    assert_eq!(typed(swapped, "1\n2").unwrap().input, b"2 1\n");
    for (text, place) in
        [("2\n1 x\n3", "typed:2"), ("a = [1],\nk = x", "typed:2"), ("a = [1", "not closed")]
    {
        let error = format!("{:#}", typed(LIST, text).unwrap_err());
        assert!(error.contains(place), "{error}");
    }
    let several = typed(GRID, "{\"#\"}\nReturns: 0\n{\".\"}\nReturns: 1").unwrap_err();
    assert!(several.to_string().contains("dissent import"));
    assert_eq!(
        typed_input(None, b"x = 1\noutput\n\xff", "typed").unwrap().input,
        b"x = 1\noutput\n\xff\n"
    );
}

#[test]
fn answers_take_the_result_form() {
    for (kind, typed, stored) in [
        ("bool", "True", "true"),
        ("int[][]", "{{1, 2}, {}}", "[[1,2],[]]"),
        ("string[]", "['a', “b”]", r#"["a","b"]"#),
        ("string", "007", r#""007""#),
        ("int", "1 2", "1 2"),
    ] {
        let spec = spec(&format!("n : 1..9\ncall f(n) -> {kind}"));
        assert_eq!(typed_answer(Some(&spec), typed.as_bytes()), format!("{stored}\n").as_bytes());
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn whatever_is_pasted_only_valid_inputs_come_out(
        text in "(Input:|Output:|Returns:|Expected|0\\)|a = |k = |\\[1\\]|```|Passed|<b>|[\\[\\]{}\",1\n\t |#“é\\\\-]|\n){0,24}"
    ) {
        let spec = spec(LIST);
        let typed = typed_input(Some(&spec), text.as_bytes(), "typed");
        for example in pasted(Some(&spec), &text, "paste").examples.into_iter().chain(typed) {
            prop_assert!(spec.read(&example.input[..], "stored").is_ok());
        }
        let drafted = scaffold("p", &text);
        prop_assert!(drafted.is_err() || drafted.is_ok_and(|files| files.len() > 1));
    }
}
