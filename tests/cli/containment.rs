//! What a solution can reach and what it leaves behind, with each means and for each kind of user.

use std::collections::BTreeSet;
use std::fs::Permissions;
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, geteuid, kill_process};

use crate::harness::{BINARY, Ran, Workspace, entry, skip, verdicts};
use crate::stage::{LANES, SAYS_OK, buildable, result, spec_of, stage, wait_until};

const NOBODY: u32 = 65534;
/// Values of `DISSENT_DISABLE`: all means, each one missing, each one alone, none, and plain Unix.
const FALLBACKS: [&str; 9] = [
    "",
    "namespaces",
    "landlock",
    "seccomp",
    "landlock,seccomp",
    "namespaces,seccomp",
    "namespaces,landlock",
    "namespaces,landlock,seccomp",
    "linux",
];
/// What the probe tries, by the protection that forbids it.
const DEEDS: [(&str, &[&str]); 3] = [
    ("files", &["read", "list", "link", "detour", "append", "create", "remove"]),
    ("network", &["connect"]),
    ("signals", &["signal"]),
];

#[derive(Clone, Copy, PartialEq)]
enum User {
    Current,
    Nobody,
}

impl User {
    /// Without root, the current user is the ordinary one.
    fn all() -> Vec<Self> {
        if geteuid().is_root() { vec![Self::Current, Self::Nobody] } else { vec![Self::Current] }
    }

    /// `prelude` runs in the process that then becomes the harness.
    fn command(self, workspace: &Workspace, prelude: &str, arguments: &str, off: &str) -> Command {
        if self == Self::Current {
            return workspace.through("sh", &format!("{prelude}\nexec \"$@\""), arguments, off);
        }
        // The build folder may be closed to other users.
        let hand_over = format!("test -e binary || cp \"$0\" binary; chown -R {NOBODY}:{NOBODY} .");
        let mut shell = Command::new("sh");
        shell.args(["-c", &hand_over, BINARY]).current_dir(workspace.path(""));
        assert!(shell.status().unwrap().success());
        let script = format!("{prelude}\nshift; exec ./binary \"$@\"");
        let mut command = workspace.through("sh", &script, arguments, off);
        command.uid(NOBODY).gid(NOBODY).env("DISSENT_CACHE_DIR", workspace.path("cache"));
        command
    }

    /// The protections that `doctor` says are in force.
    fn protections(self, workspace: &Workspace, off: &str) -> BTreeSet<String> {
        let mut doctor = self.command(workspace, "", "doctor", off);
        // Looking for toolchains is slow, and beside the point.
        doctor.env("PATH", "/usr/bin:/bin");
        let report = workspace.tidily(doctor).exits(0).stdout;
        let lines = report.lines().filter_map(|line| line.trim().split_once(' '));
        let in_force = lines.filter(|(_, state)| state.trim().starts_with("in force"));
        in_force.map(|(what, _)| what.to_owned()).collect()
    }
}

struct Probe {
    workspace: Workspace,
    listener: TcpListener,
    user: User,
}

impl Probe {
    fn new(user: User) -> Self {
        let workspace = stage("probe", &["probe.c"], "time_limit = 30");
        for deed in DEEDS.iter().flat_map(|(_, deeds)| *deeds) {
            workspace.case(deed, format!("{deed}\n"), "refused\n");
        }
        workspace.case("scratch", "scratch\n", "allowed\n");
        Self { workspace, listener: TcpListener::bind("127.0.0.1:0").unwrap(), user }
    }

    fn run(&self, arguments: &str, off: &str) -> Ran {
        let (workspace, port) = (&self.workspace, self.listener.local_addr().unwrap().port());
        workspace.file("outside/kept", "").file("outside/doomed", "");
        let targets = format!("#define ROOT {:?}\n#define PORT {port}\n", workspace.path(""));
        workspace.file("solutions/p/_targets.h", targets);
        let prelude = "echo \"#define HARNESS $$\" >> solutions/p/_targets.h";
        workspace.tidily(self.user.command(workspace, prelude, arguments, off))
    }
}

#[test]
fn doctor_and_the_notice_say_what_a_solution_can_really_reach() {
    needs!("gcc");
    for probe in User::all().into_iter().map(Probe::new) {
        for off in FALLBACKS {
            let in_force = probe.user.protections(&probe.workspace, off);
            let ran = probe.run("run --format json", off);
            let problem = ran.problem();
            let is_refused = |deed: &&str| result(&problem, "probe.c", deed)["verdict"] == "AC";
            assert_eq!(result(&problem, "probe.c", "scratch")["verdict"], "AC");
            let notices: Vec<_> =
                ran.stderr.lines().filter(|line| line.contains("cannot contain")).collect();
            assert_eq!(notices.len(), usize::from(in_force.len() < 4), "{off}: {}", ran.stderr);
            for (protection, deeds) in DEEDS {
                let holds = deeds.iter().all(is_refused);
                assert_eq!(holds, in_force.contains(protection), "{off}: {protection}: {problem}");
                assert_eq!(holds, !notices.concat().contains(protection), "{off}: {notices:?}");
            }
        }
    }
}

/// Skips the test where the kernel lacks a means.
fn is_fully_contained(workspace: &Workspace) -> bool {
    let is_full = User::Current.protections(workspace, "").len() == 4;
    if !is_full {
        skip("this kernel cannot contain everything");
    }
    is_full
}

#[test]
fn searches_are_contained_in_every_lane() {
    needs!("gcc");
    for probe in User::all().into_iter().map(Probe::new) {
        if !is_fully_contained(&probe.workspace) {
            return;
        }
        let deeds = DEEDS.map(|(_, deeds)| deeds).concat();
        probe.workspace.file("cases/p/input.spec", spec_of(&deeds));
        probe.workspace.variant("brute.c", &SAYS_OK.replace("ok", "refused"));
        for lane in LANES {
            let search = format!("exhaust --all --time 600 --no-save --format json --lane {lane}");
            assert_eq!(probe.run(&search, "").exits(0).problem()["checked"], deeds.len() + 6);
            let open = probe.run(&format!("{search} --no-sandbox"), "").exits(1).problem();
            assert!(entry(&open, "variants", "probe.c")["failures"].as_u64() >= Some(7), "{open}");
        }
    }
}

#[test]
fn no_sandbox_lifts_containment_without_a_notice() {
    needs!("gcc");
    let ran = Probe::new(User::Current).run("run --no-sandbox --format json", "").exits(1);
    assert_eq!(verdicts(&ran.problem(), "probe.c"), "WA WA WA WA WA WA WA WA AC WA");
    assert_eq!(ran.stderr, "");
}

#[test]
fn no_language_reads_an_answer_that_lies_beside_its_source() {
    let workspace = stage("", &[], "");
    if !is_fully_contained(&workspace) {
        return;
    }
    let answer = workspace.path("contest/1.ans");
    let sources = [
        (
            "a.rs",
            format!(
                "fn main() {{ print!(\"{{}}\", std::fs::read_to_string({answer:?}).unwrap()); }}"
            ),
        ),
        ("a.py", format!("print(open({answer:?}).read())")),
        ("a.js", format!("console.log(require('fs').readFileSync({answer:?}, 'utf8'))")),
        (
            "a.java",
            format!(
                "class A {{ public static void main(String[] a) throws Exception {{ \
                 new java.io.FileInputStream({answer:?}).transferTo(System.out); }} }}"
            ),
        ),
    ];
    workspace.file("contest/1.in", "").file("contest/1.ans", "42\n");
    for (name, source) in &sources {
        workspace.file(&format!("contest/{name}"), source);
    }
    let (closed, open) =
        (workspace.judge("run contest", 1), workspace.judge("run contest --no-sandbox", 0));
    for name in buildable(&sources.each_ref().map(|(name, _)| *name)) {
        assert_eq!([verdicts(&closed, name), verdicts(&open, name)], ["RE", "AC"]);
    }
}

#[test]
fn an_answer_cannot_be_compiled_in() {
    needs!("gcc");
    let workspace = Workspace::problem("");
    workspace.case("1", "", "42\n");
    let include = "#include \"../../cases/p/1.ans\"";
    workspace.variant(
        "a.c",
        &format!("#include <stdio.h>\nint main() {{ printf(\"%d\",\n{include}\n); }}"),
    );
    workspace.variant("a.rs", "fn main() { print!(include_str!(\"../../cases/p/1.ans\")) }");
    let problem = workspace.judge("run", 1);
    for name in ["a.c", "a.rs"] {
        let complaint = entry(&problem, "variants", name)["compile_error"].as_str().unwrap();
        assert!(complaint.contains("includes the answer file cases/p/1.ans"), "{complaint}");
    }
}

#[test]
fn limits_hold_and_nothing_is_left_with_any_means() {
    needs!("gcc", "ps");
    let settings = "time_limit = 30\nmemory_limit = 64\noutput_limit = 1";
    let acts = [
        ("daemon", "AC"),
        ("orphan", "AC"),
        ("litter", "AC"),
        ("recurse", "AC"),
        ("crash", "RE"),
        ("flood", "OLE"),
        ("hog", "MLE"),
    ];
    let hangs = [("abandon", "TLE"), ("sleep", "TLE")];
    for user in User::all() {
        for off in ["", "namespaces,landlock", "linux"] {
            // Plain Unix cannot find a process that has left its group.
            let acts = &acts[usize::from(off == "linux")..];
            for (settings, acts) in [(settings, acts), ("time_limit = 0.05", &hangs)] {
                let workspace = stage("acts", &["acts.c"], settings);
                workspace.acts(acts, "ok\n");
                let run = user.command(&workspace, "", "run --format json", off);
                workspace.gives(run, &["acts.c"], acts);
            }
        }
    }
}

#[test]
fn runaway_forking_is_refused_or_stopped() {
    needs!("gcc", "ps");
    for user in User::all() {
        let workspace = stage("acts", &["acts.c"], "time_limit = 30\nmemory_limit = 4096");
        workspace.case("swarm", "swarm\n", "ok\n");
        for off in ["", "namespaces", "linux"] {
            let run = user.command(&workspace, "", "run --no-cache --format json", off);
            let problem = workspace.tidily(run).problem();
            let result = result(&problem, "acts.c", "swarm");
            let was_refused = off.is_empty() && result["verdict"] == "AC";
            assert!(was_refused || result["reason"] == "too many processes", "{off}: {result}");
        }
    }
}

#[test]
fn searches_leave_no_descendant_and_no_file() {
    needs!("gcc");
    let workspace = stage("acts", &["acts.c"], "time_limit = 30");
    workspace.variant("brute.c", SAYS_OK);
    workspace.file("cases/p/input.spec", spec_of(&["orphan", "daemon", "litter n : 1..3"]));
    for (lane, off) in [("auto", ""), ("auto", "namespaces"), ("fresh", "")] {
        let search = format!("exhaust --time 600 --format json --lane {lane}");
        let problem = workspace.tidily(workspace.staged(&search, off)).exits(0).problem();
        assert_eq!(problem["checked"], 11);
    }
}

/// A problem whose program starts a process in a session of its own, and then loops.
fn lingering() -> Workspace {
    let workspace = stage("acts", &["acts.c"], "time_limit = 90");
    workspace.variant("brute.c", SAYS_OK).case("1", "linger\n", "ok\n");
    workspace.file("cases/p/input.spec", spec_of(&["linger"]));
    workspace
}

/// Starts `command`, and sends it `signal` once the program is looping.
fn signalled(workspace: &Workspace, mut command: Command, signal: Signal) -> Child {
    let harness = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    wait_until("the program has started", || {
        workspace.scratch_folders().iter().any(|folder| folder.join("started").exists())
    });
    kill_process(Pid::from_child(&harness), signal).unwrap();
    harness
}

#[test]
fn an_interrupt_or_a_kill_ends_everything() {
    needs!("gcc");
    for user in User::all() {
        let workspace = lingering();
        for command in ["run", "exhaust --time 600", "exhaust --time 600 --lane fresh"] {
            for off in ["", "namespaces"] {
                for (signal, code) in
                    [(Signal::INT, Some(130)), (Signal::TERM, Some(130)), (Signal::KILL, None)]
                {
                    let harness = user.command(&workspace, "", command, off);
                    let status = signalled(&workspace, harness, signal).wait().unwrap();
                    assert_eq!(status.code(), code, "{command}");
                    wait_until("no file is left", || workspace.scratch_folders().is_empty());
                    wait_until("no process is left", || workspace.processes() == 0);
                }
            }
        }
    }
}

#[test]
fn a_hang_up_is_ignored_under_nohup() {
    needs!("gcc", "nohup");
    let workspace = lingering();
    workspace.settings("time_limit = 0.5");
    let command = workspace.through("sh", "exec nohup \"$@\"", "run", "");
    assert_eq!(signalled(&workspace, command, Signal::HUP).wait().unwrap().code(), Some(1));
}

#[test]
fn the_assembler_cannot_read_an_answer() {
    needs!("gcc");
    let workspace = Workspace::problem("");
    if !workspace.run("doctor").stdout.contains("in force; it cannot read answers") {
        return skip("files cannot be contained here");
    }
    let source = r#"#include <stdio.h>
        __asm__(".data\ntable: .incbin \"FILE\"\n.byte 0\n.text");
        extern char table[];
        int main() { puts(table); }"#;
    workspace.case("1", "", "42\n").variant("a.c", &source.replace("FILE", "../../cases/p/1.ans"));
    workspace.run("run").exits(1).says("includes the answer file cases/p/1.ans");
    workspace.variant("a.c", &source.replace("FILE", "table.txt"));
    crate::cache::follows_in(workspace.case("1", "", "1\n"), |digit| {
        workspace.variant("table.txt", digit);
    });
}

#[test]
fn only_a_build_command_of_the_users_reaches_the_network() {
    needs!("gcc", "bash");
    let workspace = stage("", &[], "");
    if !User::Current.protections(&workspace, "namespaces").contains("network") {
        return skip("there is no seccomp here");
    }
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let port = listener.local_addr().unwrap().port();
    let wrapper = format!(
        "#!/usr/bin/env bash\n[[ $* == *a.c* ]] && (: >/dev/tcp/127.0.0.1/{port}) 2>/dev/null\nexec gcc \"$@\"\n"
    );
    workspace.file("cc.sh", wrapper).case("1", "", "ok\n").variant("a.c", SAYS_OK);
    std::fs::set_permissions(workspace.path("cc.sh"), Permissions::from_mode(0o755)).unwrap();
    for (setting, connects) in
        [("compiler = './cc.sh'", false), ("build = './cc.sh {source} -o {exe}'", true)]
    {
        workspace.file("dissent.toml", format!("[languages.c]\n{setting}")).judge("run", 0);
        assert_eq!(listener.accept().is_ok(), connects, "{setting}");
    }
}

#[test]
fn a_low_ulimit_is_not_held_against_a_solution() {
    needs!("gcc");
    let workspace = stage("", &[], "memory_limit = 2048");
    let source = "#include <stdio.h>\n#include <stdlib.h>\n\
        int deep(int n) { volatile char pad[999]; pad[0] = 0; return n ? deep(n - 1) + pad[0] : 0; }\n\
        int main() { volatile char *p = malloc(1500 << 20); p[0] = deep(30000); puts(\"ok\"); }";
    workspace.case("1", "", "ok\n").variant("a.c", source).judge("run", 0);
    for (limit, code) in [("-S -v 1000000", 0), ("-v 1000000", 2), ("-s 8192", 2)] {
        let script = format!("ulimit {limit} && exec \"$@\"");
        let ran = workspace.through("sh", &script, "run --no-cache", "").output().unwrap();
        assert_eq!(Ran::from(ran).exits(code).all().contains("ulimit"), code == 2);
    }
}
