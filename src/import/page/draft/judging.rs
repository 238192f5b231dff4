//! What a page says of how an answer is judged: limits, a tolerance, and freedom in the output.

use std::sync::LazyLock;

use regex::Regex;

use super::sections::Sections;
use crate::text;

static TIME: LazyLock<Regex> = LazyLock::new(|| {
    text::pattern(
        r"(?i)time limit(?: per test| \(s\))?[:*\s]*([0-9]+(?:\.[0-9]+)?) ?(ms|millisec)?",
    )
});
static MEMORY: LazyLock<Regex> = LazyLock::new(|| {
    text::pattern(r"(?i)memory limit(?: per test| \(MB\))?[:*\s]*([0-9]{1,9}) ?([kg])?")
});
static TOLERANCE: LazyLock<Regex> = LazyLock::new(|| {
    text::pattern(
        r"(?i)\b(?:within|considered correct|error|precision|accura|differen).*?(?:10\^\{ ?- ?|1e-|10-)([0-9]{1,2})\b",
    )
});
static ANY_ORDER: LazyLock<Regex> = LazyLock::new(|| {
    text::pattern(
        r"(?i)\b(?:return|print|output|answer|result)\w*\b.*\b(?:in|with) (?:any|an arbitrary|(?:any )?arbitrary) order|order (?:of|in which) [^.]*(?:output|return)[^.]*does not matter",
    )
});
static ANY_ANSWER: LazyLock<Regex> = LazyLock::new(|| {
    text::pattern(
        r"(?i)\b(?:return|print|output)(?:ing)? (?:any|an arbitrary)\b|\bany (?:one )?of (?:them|these|those)\b.*\b(?:accepted|correct|printed|acceptable)|\bany [a-z ]*(?:answer|solution|one|output)s?\b.*\b(?:accepted|considered correct)|(?:multiple|several|many|more than one) [a-z ]*(?:answers|solutions|ways|outputs)\b.*\bany\b|custom judge|\b(?:can|may) (?:choose|find) any\b.*\b(?:answer|of them|one$)|(?:not|n't) (?:need|have) to minimi[sz]e|\b(?:returns?|picks?) (?:a )?random|\brandomly (?:pick|return|select)|\b(?:find|construct|print|output|show) one such\b",
    )
});
static ALSO_RIGHT: LazyLock<Regex> = LazyLock::new(|| {
    text::pattern(
        r"also (?:be )?(?:accepted|acceptable)|also (?:an? )?(?:valid|correct|accepted) (?:answer|output|permutation)",
    )
});
static ANY_CASE: LazyLock<Regex> = LazyLock::new(|| {
    text::pattern(
        r"(?i)\bin (?:any|arbitrary|either) (?:case|register|capitalization)|case[- ]insensitive\b.*\b(?:judge|checker)|(?:judge|checker).*case[- ]insensitive",
    )
});
static ANY_CASE_WORDS: [&str; 4] =
    ["any case", "any register", "each letter", "any capitalization"];

#[derive(Debug, Default)]
pub struct JudgingRules {
    pub seconds: Option<f64>,
    pub mebibytes: Option<i64>,
    /// The tolerance is ten to the minus this.
    pub decimals: Option<u8>,
    pub order: Option<&'static str>,
    pub ignores_case: bool,
    /// The sentence that allows several answers, which only a checker can judge.
    pub needs_checker: Option<String>,
}

impl JudgingRules {
    /// `result` is that of the function, if there is one.
    pub fn of(page: &str, sections: &Sections, result: Option<&str>) -> Self {
        let sentences =
            [&sections.statement, &sections.output, &sections.notes, &sections.constraints];
        let about_output = &sentences[..if result.is_some() { 4 } else { 2 }];
        let all = || about_output.iter().copied().flatten();
        let seconds = TIME
            .captures(page)
            .and_then(|it| Some(it[1].parse::<f64>().ok()? / it.get(2).map_or(1.0, |_| 1000.0)));
        let mebibytes = MEMORY.captures(page).and_then(|found| {
            let size: i64 = found[1].parse().ok()?;
            Some(found.get(2).map_or(size, |unit| {
                if "kK".contains(unit.as_str()) { size >> 10 } else { size << 10 }
            }))
        });
        let is_about_case = |it: &&String| {
            ANY_CASE.is_match(it) || ANY_CASE_WORDS.iter().any(|words| it.contains(words))
        };
        let mut rules = Self {
            seconds,
            mebibytes,
            decimals: all().find_map(|it| TOLERANCE.captures(it)?[1].parse().ok()),
            order: None,
            ignores_case: result.is_none() && all().any(|it| ANY_CASE.is_match(it)),
            needs_checker: all()
                .find(|it| ANY_ANSWER.is_match(it) && !is_about_case(it) && !ANY_ORDER.is_match(it))
                .cloned(),
        };
        // The custom judge of a prefix only takes that prefix, in any order if the page says so.
        if result.is_some_and(|it| it.ends_with(" prefix")) {
            rules.needs_checker = None;
            let is_free = |it: &String| it.contains("order of") && it.contains("be changed");
            rules.order = all().any(is_free).then_some("any");
            return rules;
        }
        // An example's explanation may be the only place to say so.
        let explained = page.lines().find(|line| {
            line.contains("order") && ANY_ORDER.is_match(line) && line.contains("not matter")
        });
        let explained = explained.filter(|_| result.is_some()).map(str::to_owned);
        match (all().find(|it| ANY_ORDER.is_match(it)).or(explained.as_ref()), result) {
            // Neither setting frees the inner lists alone.
            (Some(sentence), Some(result))
                if result.ends_with("[][]") && sentence.contains("in the lists") =>
            {
                rules.needs_checker = Some(sentence.clone());
            }
            (Some(_), Some(result)) if result.ends_with("[]") => {
                // The members of a subset or a group have no order either; those of a path do.
                let is_of_sets = ["subset", "combination", "group", "triplet", "quadruplet"];
                let is_nested = result.ends_with("[][]")
                    && all().any(|it| {
                        it.to_lowercase().contains("return")
                            && is_of_sets.iter().any(|word| it.contains(word))
                            || it.contains("group the")
                    });
                rules.order = Some(if is_nested { "any-nested" } else { "any" });
            }
            // Lines or the words of one line: only the page's reader can tell which.
            (Some(sentence), None) => _ = rules.needs_checker.get_or_insert(sentence.clone()),
            _ => {}
        }
        // "Also an answer" may be said of what a number stands for, so only others count.
        let is_built = result.is_some_and(|it| it == "string" || it.ends_with("[]"));
        if is_built && rules.order.is_none() && rules.needs_checker.is_none() {
            let line = page.lines().find(|line| ALSO_RIGHT.is_match(line));
            rules.needs_checker = line.map(|it| it.replace(['*', '`'], "").trim().to_owned());
        }
        rules
    }
}
