//! Parses the `tests` line, once the variables that its totals name are known.

use super::Parser;
use super::cursor::Parsed;
use crate::spec::{Domain, Tests};

impl Parser<'_> {
    pub fn tests(&mut self, position: usize) -> Parsed<Tests> {
        self.cursor.position = position;
        self.cursor.eat(":");
        let start = self.cursor.start();
        let range = self.range()?;
        let span = self.cursor.since(start);
        let count = match &range {
            Domain::Range { low, high, .. } => self.constant(low)?..=self.constant(high)?,
            _ => 0..=0,
        };
        let (Ok(low), Ok(high @ 1..)) =
            (u64::try_from(*count.start()), u64::try_from(*count.end()))
        else {
            let error = self.cursor.error(&span, "this cannot be a number of tests");
            return Err(error.hint("write it as in `tests 1..1e4`"));
        };
        let mut totals = Vec::new();
        while self.cursor.eat("total") {
            let term = self.arithmetic()?;
            self.only_cells_of(&term, None)?;
            self.cursor.expect("<=", "write it as in `total n <= 2e5`")?;
            let limit = self.arithmetic()?;
            totals.push((term, self.constant(&limit)?));
            let _ = self.cursor.eat(",") || self.cursor.eat("and");
        }
        if !self.cursor.at_line_end() {
            let hint = "write it as in `tests 1..1e4 total n <= 2e5 total m <= 2e5`";
            return Err(self.cursor.expected("`total`").hint(hint));
        }
        Ok(Tests { low, high, span, totals })
    }
}
