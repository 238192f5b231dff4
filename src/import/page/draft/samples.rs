//! Reads plain samples along an outline. They confirm its layout, and show which values are text.

use super::formula::Formula::{self, Apply, Index, Number, Value};
use super::outline::{Holds, InputLine, Outline};

struct SampleReader<'a> {
    outline: &'a Outline,
    lines: std::str::Lines<'a>,
    /// For each quantity, its words in all the samples.
    words: Vec<Vec<&'a str>>,
    /// Arrays whose elements are characters with no space between.
    joined: Vec<usize>,
    /// The page's number for the row at hand.
    row: i128,
    /// Whether a line may have words left over.
    allows_more: bool,
}

impl Outline {
    /// Whether each of `samples` begins as the lines so far say. If it `goes_on`, the last of them
    /// may hold more.
    pub fn begins(&self, samples: &[&str], goes_on: bool) -> bool {
        samples.iter().all(|sample| {
            let mut reader = SampleReader::new(self);
            reader.lines = sample.lines();
            self.tests.is_none_or(|count| reader.line(&[count], 0).is_some())
                && (1..).zip(&self.lines).all(|(number, line)| {
                    reader.allows_more = goes_on && number == self.lines.len();
                    reader.block(line).is_some()
                })
        })
    }

    /// Notes what `samples` hold. `None` if one does not follow the layout. `is_string` says
    /// whether the page calls a name a string, which digits alone cannot show; it is told whether
    /// the name is that of a row of several.
    pub fn observe(
        &mut self,
        samples: &[&str],
        is_string: impl Fn(&str, bool) -> bool,
    ) -> Option<()> {
        let layout = self.clone();
        let mut reader = SampleReader::new(&layout);
        for sample in samples {
            reader.lines = sample.lines();
            reader.sample()?;
        }
        for (quantity, words) in reader.words.iter().enumerate() {
            let is_row = layout[quantity].record.is_none() && !layout[quantity].axes.is_empty();
            let is_called_string =
                layout[quantity].aliases.first().is_some_and(|name| is_string(name, is_row));
            let is_integer =
                |word: &&str| word.parse::<i64>().is_ok_and(|it| it.to_string() == *word);
            let decimals = |word: &&str| {
                let fraction = word.split_once('.').map_or("", |it| it.1);
                word.replacen('.', "", 1).parse::<i64>().ok().map(|_| fraction.len())
            };
            let decimals = words
                .iter()
                .map(decimals)
                .collect::<Option<Vec<_>>>()
                .and_then(|all| all.into_iter().max());
            let is_joined = reader.joined.contains(&quantity);
            if !is_joined
                && !is_called_string
                && (words.iter().all(is_integer) || decimals > Some(0))
            {
                let around = |word: &&str| match word.parse::<i128>() {
                    Ok(number) => [number; 2],
                    Err(_) => word
                        .parse::<f64>()
                        .map_or([0; 2], |it| [it.floor() as i128, it.ceil() as i128]),
                };
                self[quantity].seen = vec![words.iter().flat_map(around).collect()];
                self[quantity].holds =
                    decimals.filter(|it| *it > 0).map_or(Holds::Integers, Holds::Reals);
                continue;
            }
            self[quantity].holds = Holds::Text;
            self[quantity].seen =
                vec![words.iter().flat_map(|word| word.bytes()).map(i128::from).collect()];
            if !is_joined {
                if is_row {
                    self[quantity].modify("inline");
                }
                let length = self.add_axis(quantity, None);
                self[length].seen = vec![words.iter().map(|word| word.len() as i128).collect()];
            }
        }
        Some(())
    }
}

impl<'a> SampleReader<'a> {
    fn new(outline: &'a Outline) -> Self {
        let words = vec![Vec::new(); outline.quantities.len()];
        Self { outline, lines: "".lines(), words, joined: Vec::new(), row: 0, allows_more: false }
    }

    fn sample(&mut self) -> Option<()> {
        let outline = self.outline;
        let mut tests = 1;
        if let Some(count) = outline.tests {
            self.line(&[count], 0)?;
            tests = self.number(&outline.element(count))?;
        }
        for _ in 0..tests {
            let before = self.lines.clone().next().map(str::as_ptr);
            outline.lines.iter().try_for_each(|line| self.block(line))?;
            (self.lines.clone().next().map(str::as_ptr) != before).then_some(())?;
        }
        self.lines.all(|line| line.trim().is_empty()).then_some(())
    }

    fn block(&mut self, line: &InputLine) -> Option<()> {
        let outline = self.outline;
        let (table, kinds) = match line {
            InputLine::Either(table, kinds) => (*table, &kinds[..]),
            InputLine::Fields(fields) => match fields[..] {
                [table] if !outline[table].columns.is_empty() || outline[table].axes.len() > 1 => {
                    (table, &[][..])
                }
                _ => return self.line(fields, 0),
            },
        };
        let rows = self.number(&outline.length(outline[table].axes[0]))?;
        for row in 0..rows {
            self.row = row + outline[table].first;
            self.lines.clone().next()?;
            if kinds.is_empty() {
                let columns = &outline[table].columns;
                self.line(
                    if columns.is_empty() { std::slice::from_ref(&table) } else { columns },
                    1,
                )?;
                continue;
            }
            let words = self.next_line()?;
            let (_, record) = kinds.iter().find(|(word, _)| word == words[0])?;
            self.take(&outline[*record].columns, 1, &words[1..])?;
        }
        Some(())
    }

    fn next_line(&mut self) -> Option<Vec<&'a str>> {
        Some(self.lines.find(|line| !line.trim().is_empty())?.split_whitespace().collect())
    }

    /// Reads one line of `fields`, each of which lies within `outer` axes.
    fn line(&mut self, fields: &[usize], outer: usize) -> Option<()> {
        if let [array] = fields
            && self.count(*array, outer)? == 0
        {
            return (outer == 0).then_some(());
        }
        let words = self.next_line()?;
        self.take(fields, outer, &words)
    }

    fn take(&mut self, fields: &[usize], outer: usize, mut words: &[&'a str]) -> Option<()> {
        for &field in fields {
            let mut count = self.count(field, outer)?;
            let is_array = self.outline[field].axes.len() > outer;
            if is_array && count > words.len() && words.first()?.len() == count {
                self.joined.extend(Some(field).filter(|it| !self.joined.contains(it)));
                count = 1;
            }
            let (taken, rest) = words.split_at_checked(count)?;
            self.words[field].extend(taken);
            words = rest;
        }
        (words.is_empty() || self.allows_more).then_some(())
    }

    fn count(&self, field: usize, outer: usize) -> Option<usize> {
        let Some(axis) = self.outline[field].axes.get(outer) else { return Some(1) };
        usize::try_from(self.number(&self.outline.length(*axis))?).ok()
    }

    /// The value of a formula, with each quantity as it was last read.
    fn number(&self, formula: &Formula) -> Option<i128> {
        match formula {
            Value(quantity, _) => self.words[*quantity].last()?.parse::<i64>().ok().map(i128::from),
            Apply(operator, operands) => {
                let operands = operands.iter().map(|it| self.number(it).map(Number));
                Formula::apply(operator, operands.collect::<Option<_>>()?).number()
            }
            Index(_) => Some(self.row),
            other => other.number(),
        }
    }
}
