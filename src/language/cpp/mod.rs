//! C++.

pub(super) mod function;

use super::native::{GccLanguage, NativeBuild, gcc};
use super::reads::LISTING;
use super::store::Reads;
use super::{Attempt, Flavour, flags, words};
use crate::text;
use crate::workspace::About;

/// C++20 and C++23, by the names that older compilers know too.
const STANDARD: &str = "-std=gnu++2a";
const NEWER_STANDARD: &str = "-std=gnu++2b";
/// Words of a complaint that the newer standard may settle.
const SIGNS_OF_NEWER: [&str; 5] =
    ["++23", "++2b", "member", "has not been declared", "no matching"];
const EVERYTHING: &str = "bits/stdc++.h";
/// Where it is installed, gold links the static C++ library in half the time.
const WAYS_TO_LINK: [&str; 3] = ["-static -s -fuse-ld=gold -Wl,--build-id=none", "-static", ""];

const ABOUT: About = About {
    name: "cpp",
    title: "C++",
    aliases: &["c++", "cc"],
    icpc_code: "cpp",
    extensions: &["cpp", "cc", "cxx", "c++", "C"],
    compilers: &["g++", "c++", "clang++"],
    interpreters: &[],
    package: "g++ or clang++",
};

pub const CPP: GccLanguage = GccLanguage {
    about: &ABOUT,
    starters: embedded!("starter": "solution.cpp", "brute.cpp"),
    grammar: || tree_sitter_cpp::LANGUAGE.into(),
    dialect: &function::CppDialect,
    syntax: &super::c::mutation::SYNTAX,
    compile,
};

fn compile(build: &NativeBuild) -> Attempt<Reads> {
    let may_be_newer = |complaint: &str| {
        !build.order.has_flag("-std=") && SIGNS_OF_NEWER.iter().any(|sign| complaint.contains(sign))
    };
    match compile_as(build, STANDARD)? {
        Err(complaint) if may_be_newer(&complaint) => {
            Ok(compile_as(build, NEWER_STANDARD)?.or(Err(complaint)))
        }
        compiled => Ok(compiled),
    }
}

fn compile_as(build: &NativeBuild, standard: &str) -> Attempt<Reads> {
    let order = build.order;
    let mut options = gcc::options(order, standard);
    let wants_everything = order.driver.is_some() || text::lossy(&order.entry).contains(EVERYTHING);
    if wants_everything && order.flavour != Flavour::Sanitized && standard == STANDARD {
        // The compiler takes a precompiled header where it fits, and else the stand-in beside it.
        let files = [
            ("everything.h", "#include <bits/stdc++.h>\n"),
            (EVERYTHING, "#include_next <bits/stdc++.h>\n"),
        ];
        let step = format!("-x c++-header everything.h -o {EVERYTHING}.gch -MD -MF {LISTING}");
        let arguments = [options.clone(), flags(&step)].concat();
        if let Some(folder) = build.builder.part(order.compiler()?, &files, &arguments) {
            options.extend(words([&"-I", &folder]));
            // A compiler does not list the headers that it takes precompiled.
            let precompiled = super::reads::listed_in(&folder);
            let compiled = gcc::compile(build, &options, &WAYS_TO_LINK)?;
            return Ok(compiled.map(|reads| reads.and(Reads::Known(precompiled))));
        }
    }
    gcc::compile(build, &options, &WAYS_TO_LINK)
}
