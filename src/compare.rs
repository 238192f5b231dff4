//! Whether two outputs say the same.

#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub enum Layout {
    #[default]
    Tokens,
    /// Line by line, ignoring trailing blanks and line ends.
    Lines,
    /// Tokens, with the same whitespace between them.
    Spaces,
    Exact,
    /// Strings and lists by their JSON structure.
    Structure,
}

#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Comparison {
    pub layout: Layout,
    pub ignore_case: bool,
    pub absolute_tolerance: Option<f64>,
    pub relative_tolerance: Option<f64>,
    /// Whether a tolerance also applies when both tokens are integers, as in ICPC packages.
    pub integers_as_floats: bool,
}
