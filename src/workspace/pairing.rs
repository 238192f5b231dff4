//! Tells from file names alone which files are inputs and which answer belongs to each.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use regex::Regex;

use super::files::natural;
use crate::text::pattern;

// Best first: where a folder has two, the `out` one is usually a program's own output.
const ANSWER_EXTENSIONS: [&str; 8] =
    [".ans", ".expected", ".exp", ".out", ".a", ".ok", ".ANS", ".OUT"];
const ANSWER_WORDS: [&str; 7] =
    ["expected", "expected_output", "exp", "ans", "answer", "output", "out"];
const INPUT_DIRS: [&str; 3] = ["in", "input", "inputs"];
const ANSWER_DIRS: [&str; 7] = ["expected", "ans", "answer", "answers", "out", "output", "outputs"];
/// Templates of build systems, which share the extension of inputs.
const NOT_INPUTS: [&str; 5] = ["Makefile", "MANIFEST", "requirements", "config.h", "configure"];

/// A file name around the word `in` or `input`: `in1.txt`, `1.in.txt`, `sample_input_1`, `a.in.1`.
static WORDED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(|.*[-_. \d])((?i:input|in))(|[-_ ][^.]*|\d[^.]*|\.\d+[a-z]?)(\.txt|)$")
});
static STRAY_ANSWER: LazyLock<Regex> = LazyLock::new(|| {
    let beside = r"(^|/)(\d+\.a|(ans|answer|expected|out|output)[-_]?\d+\.txt|expected\.txt)$";
    pattern(&format!(r"\.(ans|expected|out)$|{beside}|(^|/)(out|output)/[^/.]+(\.txt)?$"))
});

/// What stands before and after a case's own part in a path.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Affixes(pub String, pub String);

impl Affixes {
    pub fn around(&self, id: &str) -> String {
        format!("{}{id}{}", self.0, self.1)
    }
}

/// One way to name the files of cases, such as `input/input*.txt` with `output/output*.txt`.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Naming {
    pub input: Affixes,
    pub answer: Affixes,
}

impl Naming {
    /// `NAME.in` and `NAME.ans` in `dir`, which is empty or ends in a slash.
    pub fn native(dir: &str) -> Self {
        let with = |extension: &str| Affixes(dir.to_owned(), extension.to_owned());
        Self { input: with(".in"), answer: with(".ans") }
    }
}

/// A case. `input` and `answer` are positions in the list of paths.
pub struct Pair {
    pub name: String,
    pub input: usize,
    pub answer: Option<usize>,
    pub naming: Naming,
    /// The part of its paths that `naming` leaves open.
    pub id: String,
}

pub struct Pairing {
    /// In natural order of their names.
    pub pairs: Vec<Pair>,
    /// Answers with no input.
    pub strays: Vec<usize>,
}

/// What a path would mean as an input.
pub struct InputName {
    pub name: String,
    id: String,
    input: Affixes,
    /// Where its answer may be, best first.
    answers: Vec<Affixes>,
    /// Whether it is an input even with no answer beside it.
    pub certain: bool,
}

impl InputName {
    pub fn answer_paths(&self) -> impl Iterator<Item = String> {
        self.answers.iter().map(|affixes| affixes.around(&self.id))
    }
}

/// Pairs relative paths, written with `/`.
pub fn pair(paths: &[&str]) -> Pairing {
    let index: HashMap<&str, usize> = paths.iter().copied().zip(0..).collect();
    let mut claimed = vec![false; paths.len()];
    let mut pairs = Vec::new();
    for (input, path) in paths.iter().enumerate() {
        let Some(mut reading) = read(path) else { continue };
        let present: Vec<(usize, usize)> = (reading.answer_paths().enumerate())
            .filter_map(|(rank, path)| Some((rank, *index.get(&*path)?)))
            .collect();
        let best = present.first().copied();
        let is_template = NOT_INPUTS.contains(&&*reading.id);
        if best.is_none() && (!reading.certain || is_template) {
            continue;
        }
        claimed[input] = true;
        present.iter().for_each(|&(_, answer)| claimed[answer] = true);
        let answer = reading.answers.swap_remove(best.map_or(0, |(rank, _)| rank));
        let naming = Naming { input: reading.input, answer };
        // `input/1.in` beside `input/1.ans` is the ordinary layout in a folder of that name.
        let is_ordinary = best.is_some() && naming.input.0 == naming.answer.0;
        let name = match path.strip_suffix(".in") {
            Some(name) if is_ordinary => name.to_owned(),
            _ => reading.name,
        };
        pairs.push(Pair { name, input, answer: best.map(|it| it.1), naming, id: reading.id });
    }
    // The answer `in-order.out` must not become an input for the `in` that it starts with.
    let answers: HashSet<usize> = pairs.iter().filter_map(|pair| pair.answer).collect();
    pairs.retain(|pair| !answers.contains(&pair.input));
    tell_apart(&mut pairs, paths);
    pairs.sort_by(|a, b| natural(&a.name, &b.name));
    let is_stray = |&i: &usize| !claimed[i] && STRAY_ANSWER.is_match(paths[i]);
    Pairing { pairs, strays: (0..paths.len()).filter(is_stray).collect() }
}

/// Cases that would share a name go by their whole paths, except the one in the ordinary layout.
fn tell_apart(pairs: &mut [Pair], paths: &[&str]) {
    let mut uses: HashMap<String, usize> = HashMap::new();
    for pair in pairs.iter() {
        *uses.entry(pair.name.clone()).or_default() += 1;
    }
    for pair in pairs {
        let path = paths[pair.input];
        if uses[&pair.name] > 1 && path.strip_suffix(".in") != Some(&pair.name) {
            path.clone_into(&mut pair.name);
        }
    }
}

/// How `path` reads as an input, if it can be one.
pub fn read(path: &str) -> Option<InputName> {
    let (dir, file) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
    if file.ends_with('~') || file.starts_with('#') && file.ends_with('#') {
        return None;
    }
    let mirror = AroundInputDir::of(dir);
    let mut reading = by_extension(file)
        .or_else(|| by_letter(file))
        .or_else(|| by_word(file))
        .or_else(|| by_folder(dir, file, mirror.is_some()))?;
    let own = std::mem::take(&mut reading.answers);
    let within = |dir: &str, it: &Affixes| Affixes(format!("{dir}{}", it.0), it.1.clone());
    reading.answers = own.iter().map(|affixes| within(dir, affixes)).collect();
    if let Some(mirror) = &mirror {
        for answer_dir in ANSWER_DIRS {
            let dir = format!("{}{answer_dir}/{}", mirror.above, mirror.below);
            reading.answers.extend(own.iter().chain([&reading.input]).map(|it| within(&dir, it)));
        }
        reading.certain |= !file.to_lowercase().starts_with("readme");
    }
    reading.name = match mirror {
        Some(AroundInputDir { above, below }) => format!("{above}{below}{}", reading.name),
        None => format!("{dir}{}", reading.name),
    };
    reading.input = within(dir, &reading.input);
    Some(reading)
}

/// The folders around an `in/`, whose answers lie in an `out/` beside it.
struct AroundInputDir<'a> {
    above: &'a str,
    below: &'a str,
}

impl<'a> AroundInputDir<'a> {
    fn of(dir: &'a str) -> Option<Self> {
        let mut start = 0;
        for part in dir.split_terminator('/') {
            let end = start + part.len() + 1;
            if INPUT_DIRS.contains(&part) {
                return Some(Self { above: &dir[..start], below: &dir[end..] });
            }
            start = end;
        }
        None
    }
}

fn with_extensions(id: &str, input: &str, answers: &[&str], certain: bool) -> InputName {
    let ending = |extension: &str| Affixes(String::new(), extension.to_owned());
    let answers = answers.iter().map(|extension| ending(extension)).collect();
    InputName { name: id.to_owned(), id: id.to_owned(), input: ending(input), answers, certain }
}

/// `NAME.in`
fn by_extension(file: &str) -> Option<InputName> {
    let (id, extension) = file.split_at(file.rfind('.')?);
    matches!(extension, ".in" | ".IN" | ".inp" | ".INP")
        .then(|| with_extensions(id, extension, &ANSWER_EXTENSIONS, true))
}

/// USACO's `I.1`, whose answer is `O.1`
fn by_letter(file: &str) -> Option<InputName> {
    let (letter, id) = file.split_once('.').filter(|(_, id)| id.parse::<u32>().is_ok())?;
    let starting = |letter: &str| Affixes(format!("{letter}."), String::new());
    let answer = [("I", "O"), ("i", "o")].into_iter().find(|(input, _)| *input == letter)?.1;
    let (name, id) = (id.to_owned(), id.to_owned());
    Some(InputName {
        name,
        id,
        input: starting(letter),
        answers: vec![starting(answer)],
        certain: true,
    })
}

/// `input.txt`, `in1.txt`, `1.in.txt`
fn by_word(file: &str) -> Option<InputName> {
    let (_, [before, word, after, extension]) = WORDED.captures(file)?.extract();
    let id_follows = before.is_empty() || !after.is_empty();
    let id = if id_follows { after } else { before.trim_end_matches(['-', '_', '.', ' ']) };
    let affixes = |word: &str| match id_follows {
        true => Affixes(format!("{before}{word}"), extension.to_owned()),
        false => Affixes(String::new(), format!("{}{word}{extension}", &before[id.len()..])),
    };
    let cased = |answer: &str| match word {
        "IN" | "INPUT" => answer.to_uppercase(),
        "In" | "Input" => answer[..1].to_uppercase() + &answer[1..],
        _ => answer.to_owned(),
    };
    let is_numbered = after.trim_start_matches(['-', '_']).bytes().all(|c| c.is_ascii_digit());
    Some(InputName {
        name: if id_follows { format!("{before}{word}{after}") } else { id.to_owned() },
        id: id.to_owned(),
        input: affixes(word),
        answers: ANSWER_WORDS.iter().map(|answer| affixes(&cased(answer))).collect(),
        certain: is_numbered && (before.is_empty() || before.ends_with('.')),
    })
}

/// `in/NAME.txt`, `in/NAME`, and Polygon's `tests/01`
fn by_folder(dir: &str, file: &str, in_input_dir: bool) -> Option<InputName> {
    if let Some(id) = file.strip_suffix(".txt") {
        return in_input_dir.then(|| with_extensions(id, ".txt", &[".ans", ".out"], false));
    }
    let is_test = dir.ends_with("tests/") && file.bytes().all(|c| c.is_ascii_digit());
    let answers: &[&str] = if in_input_dir { &[".ans", ".out", ".a"] } else { &[".a"] };
    (!file.contains('.')).then(|| with_extensions(file, "", answers, is_test))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paired(paths: &str) -> Vec<String> {
        let paths: Vec<&str> = paths.split(' ').collect();
        let answer = |pair: &Pair| pair.answer.map_or("-", |i| paths[i]);
        let line = |pair: &Pair| format!("{} {} {}", pair.name, paths[pair.input], answer(pair));
        pair(&paths).pairs.iter().map(line).collect()
    }

    #[test]
    fn every_layout_pairs() {
        for (name, files) in [
            ("test/sample-1", "test/sample-1.in test/sample-1.out"),
            ("a.b", "a.b.in a.b.expected"),
            ("input", "input.txt expected.txt"),
            ("input", "input.txt output.txt"),
            ("tests/01", "tests/01 tests/01.a"),
            ("x", "in/x.txt out/x.txt"),
            ("x", "in/x.in out/x.out"),
            ("t/x", "t/in/x t/out/x"),
            ("all_in_1", "in/all_in_1.txt out/all_in_1.txt"),
            ("input00", "input/input00.txt output/output00.txt"),
            ("input/1", "input/1.in input/1.ans"),
            ("in1", "in1.txt ans1.txt"),
            ("1", "1.in.txt 1.out.txt"),
            ("a.in.1", "a.in.1 a.out.1"),
            ("A", "A.IN A.OUT"),
            ("a", "a.inp a.out"),
            ("t/2", "t/I.2 t/O.2"),
        ] {
            assert_eq!(paired(files), [format!("{name} {files}")]);
        }
    }

    #[test]
    fn the_best_answer_wins_and_strays_are_no_cases() {
        assert_eq!(paired("1.out 1.ans 1.in 1.in~ 1.in.bak #1.in#"), ["1 1.in 1.ans"]);
        assert_eq!(paired("in1.txt out1.txt ans1.txt"), ["in1 in1.txt ans1.txt"]);
        assert!(paired("Makefile Makefile.in notes.txt main info.txt in/README lib.a").is_empty());
    }

    #[test]
    fn inputs_need_no_answer_and_answers_need_an_input() {
        assert_eq!(paired("2.in in/3 tests/04"), ["2 2.in -", "3 in/3 -", "tests/04 tests/04 -"]);
        assert_eq!(pair(&["1.in", "1.ans", "1.out", "2.ans", "out/3.txt"]).strays, [3, 4]);
    }

    #[test]
    fn names_are_unique() {
        assert_eq!(paired("1.in in/1.txt"), ["1 1.in -", "in/1.txt in/1.txt -"]);
    }
}
