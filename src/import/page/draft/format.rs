//! AtCoder's picture of an input: `N M`, `A_1 A_2 ... A_N`, and rows with dots between them.

use std::sync::LazyLock;

use regex::Regex;

use super::formula::Formula::{self, Apply, Index};
use super::outline::{InputLine, Outline, key};
use super::sections::sentences;
use crate::text;

static SYMBOL: LazyLock<Regex> = LazyLock::new(|| {
    text::pattern(
        r"^ ?(?:(\.\.\.)|([A-Za-z][A-Za-z0-9]*)(?:_\{((?:[^{}]|\{[^{}]*\})*)\})?|'?([0-9]+|[-+?!])'?)",
    )
});
static PROSE: LazyLock<Regex> =
    LazyLock::new(|| text::pattern(r"\b[a-z]{3,} [a-z]{2,}\b|[a-z][:,]$|<="));
static NUMBERED: LazyLock<Regex> = LazyLock::new(|| text::pattern(r"([A-Za-z]+)[0-9]"));
/// A kind of query, as a statement lists it: `1 x y: ...`
static LISTED_KIND: LazyLock<Regex> = LazyLock::new(|| {
    text::pattern(r"^(?:Type [0-9] ?[:,] ?)?([-+0-9](?: [A-Za-z](?:_\{i\})?)*) ?:")
});

/// A name with its subscripts, or a run of one name from the first subscripts to the last.
#[derive(Clone)]
struct Symbol {
    name: String,
    first: Vec<String>,
    last: Option<Vec<String>>,
}

/// A line of the picture; an empty one is dots.
type SymbolRow = Vec<Symbol>;

/// The outline that the lines of an `Input` section draw, and the sentences among them.
/// With `has_runs`, `C_1 C_2 C_3` is one array, which may be a string.
pub fn outline(
    lines: &[String],
    statement: &[String],
    has_runs: bool,
) -> Option<(Outline, Vec<String>)> {
    let (mut pictures, mut prose): (Vec<Vec<SymbolRow>>, _) = (vec![Vec::new()], Vec::new());
    for line in with_subscripts(lines) {
        match row(&line).filter(|_| !PROSE.is_match(&line)) {
            Some(row) => pictures.last_mut()?.push(if has_runs { as_run(row) } else { row }),
            None => {
                prose.extend(sentences(&line));
                pictures.push(Vec::new());
            }
        }
    }
    pictures.retain(|picture| !picture.is_empty());
    let mut later = pictures.get(1..)?.concat();
    if later.is_empty() {
        later = statement.iter().filter_map(|it| row(&LISTED_KIND.captures(it)?[1])).collect();
    }
    let mut outline = Outline::default();
    outline.draw(&pictures[0], &later)?;
    (!outline.lines.is_empty()).then_some((outline, prose))
}

/// A browser's copy may have `A1 ... AN` for `A_1 ... A_N`.
fn with_subscripts(lines: &[String]) -> Vec<String> {
    let picture = lines.iter().filter(|line| !PROSE.is_match(line));
    let mut names: Vec<_> =
        picture.flat_map(|line| NUMBERED.captures_iter(line)).map(|it| it[1].to_owned()).collect();
    names.sort_by_key(|name| std::cmp::Reverse(name.len()));
    let is_flat = lines.iter().all(|line| !line.contains("_{"));
    let restore = |word: &str| {
        let name = names.iter().find(|name| word.starts_with(*name) && word != *name);
        let Some(name) = name.filter(|_| is_flat) else { return word.to_owned() };
        let rest = &word[name.len()..];
        // Characters of a row touch each other.
        let touches = rest.contains(',') && rest.matches(',').count() > 1;
        format!(
            "{name}_{{{}}}",
            if touches { rest.replace(name, &format!("}} {name}_{{")) } else { rest.to_owned() }
        )
    };
    let line = |line: &String| match PROSE.is_match(line) {
        true => line.clone(),
        false => {
            let line = line
                .replace("][", ",")
                .replace('[', "_{")
                .replace(']', "}")
                .replace("...", " ... ");
            line.split_whitespace().map(restore).collect::<Vec<_>>().join(" ")
        }
    };
    lines.iter().map(line).collect()
}

fn row(line: &str) -> Option<SymbolRow> {
    let (mut symbols, mut rest, mut after_dots): (SymbolRow, _, _) = (Vec::new(), line, false);
    if line.chars().all(|c| ".: ".contains(c)) {
        return Some(symbols);
    }
    while !rest.is_empty() {
        let found = SYMBOL.captures(rest)?;
        rest = &rest[found[0].len()..];
        let Some(name) = found.get(2).or(found.get(4)) else {
            after_dots = true;
            continue;
        };
        let subscripts = found.get(3).map_or("", |it| it.as_str()).split(',');
        let at: Vec<_> =
            subscripts.map(|it| it.replace(' ', "")).filter(|it| !it.is_empty()).collect();
        let name = name.as_str().to_owned();
        let start = symbols.iter().rposition(|it| it.name != name).map_or(0, |other| other + 1);
        if std::mem::take(&mut after_dots) || symbols.get(start).is_some_and(|it| it.last.is_some())
        {
            symbols.truncate(start + 1);
            symbols.get_mut(start)?.last = Some(at);
        } else {
            symbols.push(Symbol { name, first: at, last: None });
        }
    }
    (!after_dots && symbols.len() <= 32).then_some(symbols)
}

/// `D_{1,1} D_{1,2}` are the columns `D1` and `D2`.
fn column_name(symbol: &Symbol, row: &SymbolRow) -> String {
    let is_shared = row.iter().filter(|it| it.name == symbol.name).count() > 1;
    let number = symbol.first.get(1).filter(|_| is_shared);
    key(&format!("{}{}", symbol.name, number.map_or("", |it| it)))
}

fn as_run(row: SymbolRow) -> SymbolRow {
    match &row[..] {
        [first, .., last] if row.iter().all(|it| it.name == first.name && it.last.is_none()) => {
            vec![Symbol { last: Some(last.first.clone()), ..first.clone() }]
        }
        _ => row,
    }
}

impl Outline {
    /// `later` holds the further pictures: that of a test, or those of the kinds of query.
    fn draw(&mut self, mut rows: &[SymbolRow], later: &[SymbolRow]) -> Option<()> {
        while let Some(first) = rows.first() {
            let names = |row: &SymbolRow| row.iter().map(|it| it.name.clone()).collect::<Vec<_>>();
            let alike =
                rows.iter().take_while(|row| row.is_empty() || names(row) == names(first)).count();
            let is_table = alike > 1 && first.iter().any(|it| it.last.is_some());
            let taken = if is_table || rows[..alike].iter().any(Vec::is_empty) { alike } else { 1 };
            match taken {
                1 => {
                    let fields = first.iter().map(|it| self.field(it)).collect::<Option<_>>()?;
                    self.lines.push(InputLine::Fields(fields));
                }
                _ => self.table(first, &rows[taken - 1], later)?,
            }
            rows = &rows[taken..];
            (self.quantities.len() < 200 && !first.is_empty()).then_some(())?;
        }
        Some(())
    }

    /// The first subscript, and how many there are up to the last.
    fn span(&mut self, first: &str, last: &str) -> Option<(i128, Formula)> {
        let first = first.parse::<u8>().ok()?.into();
        let last =
            self.formula(last).filter(|it| it.quantities().iter().all(|it| self.rank(*it) == 0))?;
        Some((first, last.plus(1 - first)))
    }

    fn field(&mut self, symbol: &Symbol) -> Option<usize> {
        symbol.name.starts_with(char::is_alphabetic).then_some(())?;
        let Some(last) = &symbol.last else {
            return Some(self.add(&key(&(symbol.name.clone() + &symbol.first.concat()))));
        };
        let (first, length) = self.span(symbol.first.last()?, last.last()?)?;
        let array = self.add(&symbol.name);
        self[array].first = first;
        self.add_axis(array, Some(length));
        Some(array)
    }

    fn table(&mut self, top: &SymbolRow, bottom: &SymbolRow, later: &[SymbolRow]) -> Option<()> {
        // `a_{11}` is `a_{1,1}`.
        let pair = |at: &[String]| match at {
            [both] if both.len() == 2 && both.is_ascii() => {
                Some([both[..1].to_owned(), both[1..].to_owned()])
            }
            [row, column] => Some([row.clone(), column.clone()]),
            _ => None,
        };
        let number = |symbol: &Symbol| match symbol.last {
            Some(_) => pair(&symbol.first).map(|[row, _]| row),
            None => symbol.first.first().cloned(),
        };
        let (first, count) = self.span(&number(top.first()?)?, &number(bottom.first()?)?)?;
        let name = top[0].name.to_lowercase();
        if top.len() == 1 && (name.contains("case") || name == "test") {
            return self.repeat_as_tests(&count).and_then(|()| self.draw(later, &[]));
        }
        let is_grid = top.len() == 1 && top[0].last.is_some();
        let table = self.add(if is_grid { &top[0].name } else { "" });
        self[table].first = first;
        self.add_axis(table, Some(count));
        if top.len() == 1 && ["query", "event", "operation", "op"].contains(&&*name) {
            return self.add_queries(table, &name, later);
        }
        for symbol in top {
            let column =
                if is_grid { table } else { self.add_column(table, &column_name(symbol, top)) };
            let Some(last) = &symbol.last else { continue };
            let ([_, from], [_, to]) = (pair(&symbol.first)?, pair(last)?);
            let count = self[table]
                .columns
                .iter()
                .find(|it| to.starts_with(&self[**it].name) && **it != column);
            let length = match count.copied() {
                Some(count) => self.element(count),
                None => self.span(&from, &to)?.1,
            };
            // A triangle's rows start ever further right: `A_{1,2} ... A_{1,N}` down to `A_{N-1,N}`.
            let start = bottom.first().and_then(|it| pair(&it.first)).filter(|_| is_grid);
            let length = match start {
                Some([_, start]) if start != from => {
                    Apply("-", vec![length.plus(first), Index('i')])
                }
                _ => length,
            };
            self.add_axis(column, Some(length));
        }
        self.lines.push(InputLine::Fields(vec![table]));
        Some(())
    }

    /// Takes the only line so far for the number of tests.
    pub fn repeat_as_tests(&mut self, count: &Formula) -> Option<()> {
        let [InputLine::Fields(fields)] = &self.lines[..] else { return None };
        (self.tests.is_none() && fields[..] == [count.bare()?] && self.rank(fields[0]) == 0)
            .then_some(())?;
        self.tests = count.bare();
        self.lines.clear();
        Some(())
    }

    fn add_queries(&mut self, table: usize, name: &str, rows: &[SymbolRow]) -> Option<()> {
        let mut kinds: Vec<(String, usize)> = Vec::new();
        for row in rows {
            let (word, columns) = row.split_first()?;
            row.iter().all(|it| it.last.is_none()).then_some(())?;
            if rows.len() == 1 {
                row.iter().for_each(|it| _ = self.add_column(table, &it.name));
                self.lines.push(InputLine::Fields(vec![table]));
                return Some(());
            }
            let record = self.add("");
            self[record].axes = self[table].axes.clone();
            for symbol in columns {
                symbol.name.starts_with(char::is_alphabetic).then_some(())?;
                self.add_column(record, &symbol.name);
            }
            kinds.push((word.name.clone(), record));
        }
        self[table].name = self.fresh(name);
        self.lines.push(InputLine::Either(table, kinds));
        (1..=16).contains(&rows.len()).then_some(())
    }
}
