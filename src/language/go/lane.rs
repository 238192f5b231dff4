//! Builds a program once more, with `lane/lane.go` and the edits that let it be reset.

use std::fs;
use std::path::Path;
use std::sync::PoisonError;

use tree_sitter::Node;
use walkdir::WalkDir;

use super::function::{imports, names, top_level};
use super::{EXECUTABLE, Go, MODULE, MODULE_FOLDER, ONE_BUILD, build_job, is_in_main_package};
use crate::language::function::Dialect;
use crate::language::function::code::{Code, Edit, children, insertion};
use crate::language::{Builder, LaneKind, Program, Server, words};
use crate::text::pattern;
use crate::workspace::Limits;

/// Packages with no state that a program could change and see again.
const STATELESS: &str = "bufio bytes cmp container/heap container/list container/ring \
    encoding/binary encoding/hex errors fmt hash/fnv hash/maphash index/suffixarray io iter maps \
    math math/big math/bits math/cmplx math/rand/v2 path reflect regexp slices sort strconv strings \
    sync sync/atomic unicode unicode/utf8 unsafe";
/// Packages of which only the members that match are safe.
const PARTLY: [(&str, &str); 8] = [
    ("io/ioutil", "ReadAll|Discard|(Read|Write)File"),
    ("log", r"(Print|Fatal|Panic)\w*"),
    ("math/rand", r"New\w*|Rand|Source\w*|Seed|U?[Ii]nt\w*|\w*Float\w*|Perm|Shuffle"),
    (
        "os",
        r"Std(in|out|err)|Args|Exit|File|Getenv|LookupEnv|O_\w+|Open|Create|(Open|Read|Write)File",
    ),
    ("path/filepath", "Join|Base|Dir"),
    ("runtime", "GC|GOOS|GOARCH|NumCPU|KeepAlive"),
    ("runtime/debug", "SetGCPercent"),
    (
        "time",
        r"Now|Since|Until|Time|Duration|Date|Unix\w*|UTC|Month|Parse|\w*[sS]econd|Minute|Hour",
    ),
];
/// The members among those of which the lane has its own version.
const STAND_INS: &str = "Exit SetGCPercent Now Since Until Open Create OpenFile ReadFile WriteFile";

pub fn server(builder: &Builder, program: &Program, limits: Limits) -> Option<Server> {
    let compiler = builder.toolchains.compiler(&program.settings)?.ok()?;
    let module = program.folder.join(MODULE_FOLDER);
    let (mut files, mut zeroing) = (Vec::new(), String::new());
    for entry in WalkDir::new(&module).sort_by_file_name().into_iter().flatten() {
        let name = entry.path().strip_prefix(&module).ok()?.to_str()?.to_owned();
        if entry.file_type().is_file() && name != EXECUTABLE {
            let text = fs::read_to_string(entry.path()).ok()?;
            let is_own = is_in_main_package(&name);
            files.push((name, if is_own { resettable(&text, &mut zeroing)? } else { text }));
        }
    }
    let hook = format!(
        "package main\n\nimport dissentLane \"{MODULE}/lane\"\n\n\
         func dissentZeroVariables() {{\ndissentLane.Zero()\n{zeroing}}}\n"
    );
    files.push(("zeroing.go".into(), hook));
    files.push(("lane/lane.go".into(), include_str!("lane/lane.go").into()));
    files.push(("lane/tool.go".into(), include_str!("lane/tool.go").into()));

    let job = build_job(builder, &compiler, &program.settings.flags, &files);
    let files: Vec<_> = files.iter().map(|(name, text)| (&**name, &**text)).collect();
    let _turn = ONE_BUILD.lock().unwrap_or_else(PoisonError::into_inner);
    let folder = builder.part_with(&compiler, &files, &job)?;
    let start = words([&folder.join(EXECUTABLE)]);
    Some(Server::hosted(LaneKind::Reset, program, limits, &folder, &start))
}

/// `source` for the lane's build, unless it could leave state behind. The statements that clear
/// its variables are added to `zeroing`.
fn resettable(source: &str, zeroing: &mut String) -> Option<String> {
    let code = Go.parse(source, Path::new(""));
    // What the grammar cannot read may hide a variable, and one processor would hide a race.
    if code.root().has_error() || !code.find(&["go_statement"]).is_empty() {
        return None;
    }
    let after_clause = code.find(&["package_clause"]).first()?.end_byte();
    let mut edits =
        vec![insertion(after_clause, format!("; import dissentLane \"{MODULE}/lane\""))];
    let mut kept_in_use = String::from("\nvar _ = dissentLane.Zero");
    for (path, name) in imports(&code) {
        for (range, member) in uses_of(&code, &path, &name)? {
            if STAND_INS.split(' ').any(|it| it == member) {
                edits.push((range, format!("dissentLane.{member}")));
                kept_in_use += &format!("\nvar _ = {name}.{member}");
            }
        }
    }
    for variable in top_level(&code, &["var_spec"]) {
        for name in names(&code, variable).iter().filter(|name| *name != "_") {
            *zeroing += &format!("dissentLane.Zero(&{name})\n");
        }
        edits.extend(made_dynamic(&code, variable));
    }
    if code.mentions(r"\b(map\s*\[|(rand|time|maphash)\.|select\b)") {
        // A program may have its own `true`.
        *zeroing += "dissentLane.UsesChance = 0 == 0\n";
    }
    Some(code.edited(edits) + &kept_in_use + "\n")
}

/// Where the file names members of a package that is only partly safe; `None` if any is unsafe.
fn uses_of(code: &Code, path: &str, name: &str) -> Option<Vec<Edit>> {
    if STATELESS.split(' ').any(|safe| safe == path) || path.starts_with(MODULE) {
        return Some(Vec::new());
    }
    let (_, safe) = PARTLY.iter().find(|(partly, _)| *partly == path && name != ".")?;
    let safe = pattern(&format!("^({safe})$"));
    let mention = pattern(&format!(r"\b{}\s*\.\s*([A-Z]\w*)", regex::escape(name)));
    let checked = |found: regex::Captures| {
        safe.is_match(&found[1]).then_some((found.get(0)?.range(), found[1].to_owned()))
    };
    mention.captures_iter(&code.masked).map(checked).collect()
}

/// Passes each of a declaration's values through `Dynamic`.
fn made_dynamic(code: &Code, variable: Node) -> Vec<Edit> {
    let mut values = variable.child_by_field_name("value").map(children).unwrap_or_default();
    // Several results of one expression are never worked out by the compiler.
    if values.len() != names(code, variable).len() {
        return Vec::new();
    }
    // An empty array is all zeros, and would be slow to copy.
    let empty_array = pattern(r"^\[[^\]]+\][^{(]*\{ ?\}$");
    values.retain(|value| !empty_array.is_match(&code.text(*value)));
    let written = variable.child_by_field_name("type").map(|it| &code.source[it.byte_range()]);
    let call =
        format!("dissentLane.Dynamic{}(", written.map_or(String::new(), |it| format!("[{it}]")));
    let around =
        |value: &Node| [insertion(value.start_byte(), &*call), insertion(value.end_byte(), ")")];
    values.iter().flat_map(around).collect()
}
