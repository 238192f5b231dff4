//! `problem.xml`, and errors that point into it.

use std::path::{Component, Path, PathBuf};
use std::str::FromStr;

use roxmltree::{Document, Node, ParsingOptions};

use crate::diagnostic::Diagnostic;
use crate::text;

/// Far deeper than Polygon writes, and well within what the parser's recursion can take.
const MAX_DEPTH: usize = 200;
const EXPORT_AGAIN: &str = "download the package from Polygon again";

#[derive(Clone, Copy)]
pub struct XmlElement<'a> {
    node: Node<'a, 'a>,
    /// The package's folder.
    pub root: &'a Path,
}

pub fn parse<'a>(text: &'a str, root: &Path) -> Result<Document<'a>, Diagnostic> {
    let origin = text::shown(&root.join("problem.xml"));
    let mut depth: usize = 0;
    for tag in text.split('<').skip(1).filter(|tag| !tag.starts_with(['?', '!'])) {
        let closes = usize::from(tag.starts_with('/')) * 2 + usize::from(tag.contains("/>"));
        depth = (depth + 1).saturating_sub(closes);
        if depth > MAX_DEPTH {
            return Err(
                Diagnostic::new(format!("{origin} is nested too deeply")).hint(EXPORT_AGAIN)
            );
        }
    }
    Document::parse_with_options(text, ParsingOptions::default()).map_err(|error| {
        let line = error.pos().row as usize;
        let content = text.lines().nth(line - 1).unwrap_or_default().as_bytes();
        let message = format!("this is not XML: {error}");
        Diagnostic::new(message)
            .on_line(&origin, line, content, 0..content.len(), "")
            .hint(EXPORT_AGAIN)
    })
}

impl<'a> XmlElement<'a> {
    pub fn top(document: &'a Document<'a>, root: &'a Path) -> Self {
        Self { node: document.root_element(), root }
    }

    /// The elements at `path` beneath this one, such as `assets/solutions/solution`.
    pub fn all(self, path: &str) -> Vec<Self> {
        path.split('/').fold(vec![self], |found, name| {
            let children = found.iter().flat_map(|parent| parent.node.children());
            children.filter(|it| it.has_tag_name(name)).map(|node| Self { node, ..self }).collect()
        })
    }

    pub fn first(self, path: &str) -> Option<Self> {
        self.all(path).into_iter().next()
    }

    pub fn required(self, path: &str) -> Result<Self, Diagnostic> {
        self.first(path)
            .ok_or_else(|| self.error(format!("<{path}> is missing here"), EXPORT_AGAIN))
    }

    /// An empty attribute counts as a missing one.
    pub fn attribute(self, name: &str) -> Option<&'a str> {
        self.node.attribute(name).filter(|value| !value.is_empty())
    }

    pub fn text(self) -> &'a str {
        self.node.text().unwrap_or_default().trim()
    }

    /// `value`, which is this element's text or one of its attributes, as a number.
    pub fn number<T: FromStr>(self, value: &str) -> Result<T, Diagnostic> {
        value.parse().map_err(|_| self.error("a number is expected here", EXPORT_AGAIN))
    }

    /// The file that this element calls `relative`.
    pub fn file(self, relative: &str) -> Result<PathBuf, Diagnostic> {
        let is_inside =
            Path::new(relative).components().all(|it| matches!(it, Component::Normal(_)));
        match is_inside && !relative.is_empty() {
            true => Ok(self.root.join(relative)),
            false => Err(self.error("this is no path within the package", EXPORT_AGAIN)),
        }
    }

    pub fn error(self, message: impl Into<String>, hint: &str) -> Diagnostic {
        let (origin, text) =
            (text::shown(&self.root.join("problem.xml")), self.node.document().input_text());
        let message = text::printable(message.into().as_bytes());
        Diagnostic::new(message).at(&origin, text, self.node.range(), "").hint(hint)
    }
}
