//! Java: the driver has a package of its own and reaches the function by reflection.

use crate::language::function::code::{Code, Edit, erasure, insertion, pattern};
use crate::language::function::signature::{
    Definition, result_of, type_first_definitions, type_name,
};
use crate::language::function::{Dialect, Driver};
use crate::spec::Call;
use crate::workspace::Family;

/// A class of the user's, or one that is imported by name, wins over these.
const IMPORTS: &str = "import java.io.*; import java.math.*; import java.util.*; \
    import java.util.concurrent.*; import java.util.concurrent.atomic.*; \
    import java.util.function.*; import java.util.regex.*; import java.util.stream.*; ";

pub struct Java;

/// A standard-input program under its own file name, whatever its classes are called.
/// `None` if it has no `main`.
pub fn java_program(source: &str, file_name: &str) -> Option<Driver> {
    let code = Code::new(Family::Java, source);
    let stem = file_name.strip_suffix(".java").unwrap_or(file_name);
    let is_public = |main: &Definition| {
        let head = main.scopes.first().map_or("", |class| code.head(class.start - 1));
        pattern(r"\bpublic\b").is_match(head)
    };
    let main = mains(&code).min_by_key(|main| {
        let is_usual = [Some("Main"), Some(stem)].contains(&main.class());
        (
            main.needs_object,
            main.parameters.is_empty(),
            !is_public(main),
            !is_usual,
            main.scopes.len(),
        )
    })?;
    // A `main` outside any class belongs to a class that is named after the file.
    let entry = binary_name(&code, &main, stem);
    Some(Driver {
        files: vec![(file_name.into(), code.edited(unpublish(&code)))],
        entry,
        as_characters: Vec::new(),
    })
}

fn mains(code: &Code) -> impl Iterator<Item = Definition> {
    Java.definitions(code, "main").into_iter().filter(|main| match &main.parameters[..] {
        [] => true,
        [only] => only.type_text.contains("String"),
        _ => false,
    })
}

/// Only a public class must be in a file of its own name.
fn unpublish(code: &Code) -> Vec<Edit> {
    let public = code.top_level(r"\bpublic\s+(?:[\w@-]+\s+)*?@?(?:class|interface|enum|record)\b");
    public.into_iter().map(|found| erasure(found.start..found.start + "public".len())).collect()
}

/// Takes out JUnit and TestNG tests, whose libraries are not here: imports and annotated methods.
fn without_tests(code: &Code) -> Vec<Edit> {
    let mut ranges =
        code.top_level(r"\bimport\s+(static\s+)?(org\.)?(junit|testng|hamcrest)\.[^;]*;");
    let annotation = r"@(org\.[\w.]+\.)?(\w*Test|Before\w*|After\w*)\b";
    for found in code.matches(annotation) {
        ranges.extend(code.tail(found.end).1.map(|body| found.start..code.past(&body)));
    }
    ranges.into_iter().map(|range| (range, String::new())).collect()
}

/// The name of the package, and where its line ends.
fn package(code: &Code) -> Option<(String, usize)> {
    let found = pattern(r"^\s*package\s+([^;]+);").captures(&code.masked)?;
    Some((found[1].split_whitespace().collect(), found[0].len()))
}

fn binary_name(code: &Code, method: &Definition, outside_any_class: &str) -> String {
    let prefix = package(code).map_or(String::new(), |(name, _)| name + ".");
    match method.class() {
        Some(_) => prefix + &method.path().join("$"),
        None => prefix + outside_any_class,
    }
}

impl Dialect for Java {
    fn definitions(&self, code: &Code, name: &str) -> Vec<Definition> {
        let class = pattern(r"(?:^|[\s)])(?:class|interface|enum|record)\s+([\w$]+)");
        type_first_definitions(code, name, |head| Some((class.captures(head)?[1].to_owned(), true)))
    }

    fn has_entry_point(&self, code: &Code) -> bool {
        mains(code).next().is_some()
    }

    fn reads_stdin(&self, code: &Code) -> bool {
        code.mentions(r"\b(System|FileDescriptor)\s*\.\s*in\b|\bIO\.readln\b")
    }

    fn driver(&self, code: &Code, file_name: &str, call: &Call, function: &Definition) -> Driver {
        let mut files = Vec::new();
        let mut edits = [unpublish(code), without_tests(code)].concat();
        let imports_at = package(code).map_or(0, |(_, end)| end);
        edits.push(insertion(imports_at, IMPORTS));
        let imports = code.top_level(r"\bimport\s[^;]*;");
        // LeetCode supplies JavaFX's `Pair`, which the JDK lacks.
        let has_pair = code.mentions(r"\b(class|record|interface)\s+Pair\b");
        if code.mentions(r"\bPair\b") && !has_pair {
            let pair = format!("{}{}", &code.masked[..imports_at], include_str!("Pair.java"));
            files.push(("DissentPair.java".into(), pair));
            edits.extend(code.matches(r"\bimport\s+javafx\.util\.\S+;").into_iter().map(erasure));
        }
        if function.class().is_none() {
            let start = imports.last().map_or(imports_at, |import| import.end);
            edits.push(insertion(start, "class DissentSolution { "));
        }
        let ending = if function.class().is_none() { "\n}\n" } else { "" };

        let erased: Vec<_> = function.parameters.iter().map(|p| erased(&p.type_text)).collect();
        let arguments = call.arguments.iter().map(|a| format!("{} {}", type_name(&a.kind), a.name));
        let entry = format!(
            "package dissent;\n\nclass DissentMain {{\n    \
             public static void main(String[] args) throws Throwable {{\n        \
             DissentDriver.serve(DissentMain.class, {:?}, {:?}, {:?}, {:?}, {:?});\n    }}\n}}\n",
            binary_name(code, function, "DissentSolution"),
            function.name,
            erased.join(","),
            arguments.collect::<Vec<_>>().join(","),
            type_name(result_of(call)),
        );
        files.extend([
            ("DissentMain.java".into(), entry),
            ("DissentDriver.java".into(), include_str!("DissentDriver.java").into()),
            (file_name.into(), code.edited(edits) + ending),
        ]);
        Driver {
            files,
            entry: "dissent.DissentMain".into(),
            as_characters: function.typed_as_characters(call),
        }
    }
}

/// A parameter's type as `Class.getSimpleName` gives it.
fn erased(type_text: &str) -> String {
    let noise = pattern(r"@\w+(\([^)]*\))?|\bfinal\b|<.*>|\s");
    let plain = noise.replace_all(type_text, "").replace("...", "[]");
    plain.rsplit('.').next().unwrap_or_default().to_owned()
}
