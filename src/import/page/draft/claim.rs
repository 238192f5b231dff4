//! Something that a page says of its input.

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Force {
    /// A constraint: it is read, or it is reported.
    Stated,
    /// Part of the account of a line. It matters only if it has the words of a constraint.
    Remark,
    /// What a number stands for. It matters only if it holds a formula or a guarantee.
    Aside,
    /// Part of the story. It matters only if it promises something of what is given.
    Story,
    /// Part of the story, from which only the names of columns are taken.
    Columns,
    /// Part of the story, from which only names are taken.
    Naming,
    /// What the page leaves to be understood. It is tried last, and not reported.
    Hunch,
}

#[derive(Debug, Clone)]
pub struct Claim {
    pub text: String,
    /// The page's own words, to be shown if it is not understood.
    pub words: String,
    pub force: Force,
    /// The names that it describes, as "of length n" does.
    pub subject: Option<String>,
}

impl Claim {
    pub fn stated(text: &str) -> Self {
        Self::implied(text, text)
    }

    pub fn implied(text: &str, words: &str) -> Self {
        Self { text: text.to_owned(), words: words.to_owned(), force: Force::Stated, subject: None }
    }

    pub fn remark(text: &str, words: &str) -> Self {
        Self { force: Force::Remark, ..Self::implied(text, words) }
    }

    /// Its names are taken even if what it promises is not understood.
    pub fn story(text: &str) -> impl Iterator<Item = Self> {
        let may_name =
            ["=", "length", "char", "letter", "digit"].iter().any(|it| text.contains(it));
        let naming = may_name.then_some([Force::Columns, Force::Naming]);
        let forces = naming.into_iter().flatten().chain([Force::Story]);
        forces.map(|force| Self { force, ..Self::stated(text) })
    }
}
