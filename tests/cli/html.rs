//! The page that `--html` writes.

use std::process::Command;

use crate::harness::{Ran, Workspace};

const ECHO: &str = "print(input())";
const MARKUP: &str = "</pre><script>document.title=1</script><img/src=x>";
/// Reports what is visible before a click on a failing cell, after it, and after closing.
const PROBE: &str = "<script>
const open = () => [...document.querySelectorAll('aside')].map(it => it.checkVisibility() ? it.innerText : '').join('');
const seen = {before: open(), foreign: document.querySelectorAll('img, script').length - 1};
document.querySelector('.matrix a.x').click();
seen.opened = open();
seen.cells = document.querySelectorAll('aside:has(:target) .grid td').length;
document.querySelector('aside:has(:target) .close').click();
seen.closed = open();
seen.overflows = document.documentElement.scrollWidth > innerWidth;
document.documentElement.textContent = JSON.stringify(seen);
</script>";

fn grid_problem() -> Workspace {
    let workspace = Workspace::problem("h w : 1..3\nt[h][w] : [.#]");
    workspace.variant("brute.py", "import sys; print(sys.stdin.read().count('#'))");
    workspace.variant("noisy.py", &format!("print('{MARKUP}')"));
    workspace.case("corner", "2 3\n#..\n..#\n", "2\n");
    workspace
}

#[test]
fn in_a_browser_a_cell_opens_its_input_and_diff_and_output_stays_text() {
    needs!("python3", "chromium");
    let workspace = grid_problem();
    workspace.run("run --html report.html").exits(1);
    // The page forbids scripts; without that rule, the probe runs and escaping stands alone.
    let page = workspace.read("report.html");
    assert!(page.contains("default-src 'none'"));
    workspace.file("probed.html", page.replace("Content-Security-Policy", "x") + PROBE);
    let mut browser = Command::new("chromium");
    browser.args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run"]);
    browser.args(["--disable-background-networking", "--disable-component-update"]);
    browser.args(["--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND"]);
    browser.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
    browser.arg(format!("--user-data-dir={}", workspace.path("profile").display()));
    browser.args(["--window-size=500,800", "--dump-dom"]).arg(workspace.path("probed.html"));
    let dom = Ran::from(browser.output().unwrap()).exits(0).stdout;
    let json = &dom[dom.find('{').unwrap()..=dom.rfind('}').unwrap()];
    let seen: serde_json::Value =
        serde_json::from_str(&json.replace("&lt;", "<").replace("&gt;", ">")).expect(&dom);
    let opened = seen["opened"].as_str().unwrap();
    assert!(opened.contains("#..\n..#") && opened.contains(MARKUP), "{opened}");
    assert_eq!((&seen["before"], &seen["closed"]), (&"".into(), &"".into()));
    assert_eq!((&seen["foreign"], &seen["cells"]), (&0.into(), &6.into()));
    assert_eq!(seen["overflows"], false);
}

#[test]
fn every_kind_of_report_has_a_page() {
    needs!("python3");
    let workspace = grid_problem();
    let shard = workspace.run("exhaust --max-size 2 --shard 1/1 --no-save --format json").exits(1);
    workspace.file("1.json", shard.stdout);
    let commands = [
        ("compare", "Agreement"),
        ("exhaust --no-save", "class=\"grid"),
        ("stress --count 9 --no-save", "class=\"grid"),
        ("shrink corner --no-save", "class=\"grid"),
        ("merge 1.json", "expected"),
    ];
    for (command, sign) in commands {
        workspace.file("report.html", "old").run(&format!("{command} --html report.html")).exits(1);
        let page = workspace.read("report.html");
        assert!(page.contains(sign) && page.contains("&lt;script&gt;"), "{command}: {page}");
        assert!(!page.contains("<script") && !page.contains("://"), "{command}: {page}");
    }
}

#[test]
fn many_cases_share_columns_that_say_what_is_missing() {
    needs!("python3");
    let workspace = Workspace::problem("");
    workspace.variant("a.py", ECHO);
    // Equal inputs run once.
    for number in 0..3000 {
        workspace.case(&number.to_string(), "1\n", if number % 3 == 0 { "2\n" } else { "1\n" });
    }
    workspace.run("run --html report.html").exits(1);
    let page = workspace.read("report.html");
    assert!(page.contains("WA on 1,000") && page.contains("Inputs and diffs were not kept"));
    assert!(page.len() < 250_000, "{}", page.len());
}

#[test]
fn a_bad_path_is_refused_before_the_work() {
    let workspace = Workspace::problem("");
    workspace.variant("a.py", ECHO).case("1", "1\n", "1\n");
    let refusals =
        [("no/such.html", "no folder"), ("cases", "a folder"), ("solutions/p/a.py", "not a page")];
    for (path, why) in refusals {
        assert_eq!(workspace.run(&format!("run --html {path}")).exits(2).says(why).stdout, "");
    }
    assert_eq!(workspace.read("solutions/p/a.py"), ECHO);
}
