//! Calls a function-style Rust solution. Its signature decides which `Argument` is read.

use std::any::Any;
use std::collections::VecDeque;
use std::convert::TryFrom;
use std::fmt::Write as _;
use std::io::{self, BufRead, StdinLock, Write as _};
use std::rc::Weak;

/// `call` reads one call's arguments and appends its result.
pub fn serve(mut call: impl FnMut(&mut Input, &mut String)) {
    let mut stdout = io::stdout();
    let mut input = Input { stdin: io::stdin().lock(), name: "", leaf: Leaf::Integer, made: None };
    let mut frame = String::with_capacity(128);
    for _ in 0..input.number() {
        frame.clear();
        frame.push_str("\x1edissent:");
        call(&mut input, &mut frame);
        frame.push('\n');
        // Flushing any unfinished line first lets the frame go out in one write.
        if stdout.flush().and_then(|()| stdout.write_all(frame.as_bytes())).is_err() {
            fail("the result could not be written");
        }
    }
}

pub fn fail(message: &str) -> ! {
    eprintln!("dissent: {message}");
    std::process::exit(1)
}

/// What is inside all the lists of an argument. A cyclic list says where its last node points.
#[derive(Clone, Copy, PartialEq)]
pub enum Leaf {
    Integer,
    Real,
    Text,
    Linked,
    Cyclic,
    Binary,
    /// Which one it is of the nodes that were made.
    Node,
}

pub struct Input {
    stdin: StdinLock<'static>,
    name: &'static str,
    pub leaf: Leaf,
    /// The nodes of this call's lists and trees, if an argument is one of them. A list's are none.
    pub made: Option<Vec<Option<Weak<dyn Any>>>>,
}

impl Input {
    /// `rank` counts the levels of lists, and a string is a list of characters.
    pub fn argument<T: Argument>(&mut self, name: &'static str, rank: u8, leaf: Leaf) -> T {
        (self.name, self.leaf) = (name, leaf);
        T::read(self, rank)
    }

    fn byte(&mut self) -> u8 {
        let Ok(&[byte, ..]) = self.stdin.fill_buf() else { fail("the arguments ended early") };
        self.stdin.consume(1);
        byte
    }

    pub fn number(&mut self) -> i64 {
        let (mut sign, mut value) = (1, 0);
        loop {
            match self.byte() {
                b'\n' => return value,
                b'-' => sign = -1,
                digit => value = value * 10 + sign * i64::from(digit - b'0'),
            }
        }
    }

    fn line(&mut self) -> String {
        let bytes = std::iter::repeat_with(|| self.byte());
        bytes.take_while(|byte| *byte != b'\n').map(char::from).collect()
    }

    /// Takes the next line if it is `null`.
    pub fn skips_null(&mut self) -> bool {
        matches!(self.stdin.fill_buf(), Ok([b'n', ..])) && !self.line().is_empty()
    }

    pub fn misfit(&self, what: &str) -> ! {
        fail(&format!("`{}` has {what}, which does not fit the type of its parameter", self.name))
    }

    fn scalar(&mut self, rank: u8) -> i64 {
        match (rank, self.leaf) {
            (0, Leaf::Text) => self.byte().into(),
            (0, Leaf::Real) => self.misfit("a real number"),
            (0, _) => self.number(),
            (1, Leaf::Text) => <[u8; 1]>::read(self, rank)[0].into(),
            _ => self.misfit("a list"),
        }
    }
}

pub trait Argument: Sized {
    fn read(input: &mut Input, rank: u8) -> Self;
}

impl<T: Argument> Argument for Vec<T> {
    fn read(input: &mut Input, rank: u8) -> Self {
        if rank == 0 {
            input.misfit("a single value");
        }
        let items = (0..input.number()).map(|_| T::read(input, rank - 1)).collect();
        if input.leaf == Leaf::Text && rank == 1 {
            input.byte();
        }
        items
    }
}

impl<T: Argument, const N: usize> Argument for [T; N] {
    fn read(input: &mut Input, rank: u8) -> Self {
        Self::try_from(Vec::read(input, rank))
            .unwrap_or_else(|items| input.misfit(&format!("the length {}", items.len())))
    }
}

impl<T: Argument> Argument for (T, T) {
    fn read(input: &mut Input, rank: u8) -> Self {
        let [first, second] = <[T; 2]>::read(input, rank);
        (first, second)
    }
}

impl Argument for String {
    fn read(input: &mut Input, rank: u8) -> Self {
        if input.leaf != Leaf::Text || rank != 1 {
            input.misfit("no string at this depth");
        }
        String::from_utf8(Vec::read(input, rank)).unwrap_or_else(|_| input.misfit("stray bytes"))
    }
}

/// Types that are read as another type and then converted. What is lent lives to the end.
macro_rules! converted {
    ($([$($item:ident)?] $target:ty = $convert:expr;)*) => {$(
        impl<$($item: Argument)?> Argument for $target {
            fn read(input: &mut Input, rank: u8) -> Self {
                $convert(Argument::read(input, rank))
            }
        }
    )*};
}

converted! {
    [T] VecDeque<T> = |items: Vec<T>| items.into();
    [T] &T = |value: T| &*Box::leak(Box::new(value));
    [T] &mut T = |value: T| Box::leak(Box::new(value));
    [T] &[T] = |items: Vec<T>| &*items.leak();
    [T] &mut [T] = |items: Vec<T>| items.leak();
    [] &str = |text: String| &*Box::leak(text.into_boxed_str());
    [] char = |byte: u8| byte.into();
    [] f32 = |number: f64| number as f32;
}

impl Argument for f64 {
    fn read(input: &mut Input, rank: u8) -> Self {
        let number = input.line().parse().ok().filter(|_| rank == 0);
        number.unwrap_or_else(|| input.misfit("no number at this depth"))
    }
}

impl Argument for bool {
    fn read(input: &mut Input, rank: u8) -> Self {
        match input.scalar(rank) {
            value @ (0 | 1) => value == 1,
            value => input.misfit(&format!("the value {value}")),
        }
    }
}

/// The result type of `input.spec`, as far as it changes how a value is written.
#[derive(Clone, Copy, Default)]
pub struct Wanted {
    depth: i32,
    double: bool,
}

/// A value is written as what it is, so that a result of the wrong type never looks right.
pub trait Answer {
    fn put(&self, out: &mut String, wanted: Wanted);

    fn as_char(&self) -> Option<char> {
        None
    }

    const IS_CHAR: bool = false;
}

pub fn put(out: &mut String, result: &impl Answer, depth: i32, double: bool) {
    result.put(out, Wanted { depth, double });
}

macro_rules! integers {
    ($($integer:ty)*) => {$(
        impl Argument for $integer {
            fn read(input: &mut Input, rank: u8) -> Self {
                let value = input.scalar(rank);
                Self::try_from(value).unwrap_or_else(|_| input.misfit(&format!("the value {value}")))
            }
        }

        impl Answer for $integer {
            fn put(&self, out: &mut String, wanted: Wanted) {
                let _ = write!(out, "{self}{}", if wanted.double { ".0" } else { "" });
            }
        }
    )*};
}

integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

impl Answer for bool {
    fn put(&self, out: &mut String, _: Wanted) {
        let _ = write!(out, "{self}");
    }
}

impl Answer for f64 {
    fn put(&self, out: &mut String, _: Wanted) {
        if !self.is_finite() {
            fail(&format!("the function returned {self}"));
        }
        let _ = write!(out, "{self:?}");
    }
}

impl Answer for f32 {
    fn put(&self, out: &mut String, wanted: Wanted) {
        f64::from(*self).put(out, wanted);
    }
}

impl Answer for char {
    fn put(&self, out: &mut String, wanted: Wanted) {
        self.to_string().put(out, wanted);
    }

    fn as_char(&self) -> Option<char> {
        Some(*self)
    }

    const IS_CHAR: bool = true;
}

impl Answer for str {
    fn put(&self, out: &mut String, _: Wanted) {
        out.push('"');
        for letter in self.chars() {
            let _ = match letter {
                '"' | '\\' => write!(out, "\\{letter}"),
                '\0'..='\x1f' => write!(out, "\\u{:04x}", u32::from(letter)),
                _ => out.write_char(letter),
            };
        }
        out.push('"');
    }
}

impl Answer for String {
    fn put(&self, out: &mut String, wanted: Wanted) {
        self.as_str().put(out, wanted);
    }
}

impl<T: Answer + ?Sized> Answer for &T {
    fn put(&self, out: &mut String, wanted: Wanted) {
        T::put(self, out, wanted);
    }
}

impl<T: Answer> Answer for (T, T) {
    fn put(&self, out: &mut String, wanted: Wanted) {
        [&self.0, &self.1].put(out, wanted);
    }
}

macro_rules! lists {
    ($([$($length:ident)?] $list:ty;)*) => {$(
        impl<T: Answer, $(const $length: usize)?> Answer for $list {
            fn put(&self, out: &mut String, wanted: Wanted) {
                if T::IS_CHAR && wanted.depth <= 0 {
                    return self.iter().filter_map(T::as_char).collect::<String>().put(out, wanted);
                }
                out.push('[');
                for (i, item) in self.iter().enumerate() {
                    out.push_str(if i > 0 { "," } else { "" });
                    item.put(out, Wanted { depth: wanted.depth - 1, ..wanted });
                }
                out.push(']');
            }
        }
    )*};
}

lists! {
    [] [T];
    [N] [T; N];
    [] Vec<T>;
    [] VecDeque<T>;
}
