//! `exhaust`, `stress` and `merge` against a naive model of who is right, on drawn workspaces.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use serde_json::Value;

use crate::evidence::echo_after;
use crate::harness::{Workspace, entry};

const WORKSPACES: u64 = 24;
const LAST: u32 = 12;

/// What a variant does on one input.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Act {
    Prints(u32),
    Silent,
    Fails(&'static str),
}

/// A name, what its C source does to `n`, and the same for the model.
type Behaviour = (&'static str, &'static str, fn(u32) -> Act);

const BEHAVIOURS: [Behaviour; 11] = [
    ("right", "", Act::Prints),
    ("also_right", "", Act::Prints),
    ("right_too", "", Act::Prints),
    ("high", "if (n == 3 || n > 8) n = 0", |n| Act::Prints(if n == 3 || n > 8 { 0 } else { n })),
    ("high_too", "if (n == 4 || n > 8) n = 0", |n| {
        Act::Prints(if n == 4 || n > 8 { 0 } else { n })
    }),
    ("late", "if (n > 9) n = 99", |n| Act::Prints(if n > 9 { 99 } else { n })),
    ("crash", "if (n % 6 == 0) abort()", |n| {
        if n % 6 == 0 { Act::Fails("RE") } else { Act::Prints(n) }
    }),
    ("hang", "for (volatile int on = n == 12; on;) {}", |n| {
        if n == 12 { Act::Fails("TLE") } else { Act::Prints(n) }
    }),
    ("mute", "return 0", |_| Act::Silent),
    ("mute_too", "return 0", |_| Act::Silent),
    ("shy", "if (n < 3) return 0", |n| if n < 3 { Act::Silent } else { Act::Prints(n) }),
];

/// Wrong on every other run, by a bit from the system.
const FLAKY: &str = "unsigned char bit; if (getentropy(&bit, 1) || bit & 1) n += 100";

#[derive(Debug, Clone, Copy, PartialEq)]
enum Role {
    Brute,
    Solution,
    KnownBad,
}

#[derive(Debug)]
struct Drawn {
    variants: Vec<(String, Role, usize)>,
    /// The largest input for brute forces.
    small: u32,
    flags: String,
    shards: u64,
}

/// Whom one input blames (`None` for a dispute), and whose runs were compared.
#[derive(Default)]
struct Outcome {
    blamed: Vec<Option<usize>>,
    compared: Vec<usize>,
}

#[derive(Debug, Default, PartialEq)]
struct Expected {
    findings: Vec<(Option<String>, u32)>,
    checked: u64,
    compared: Vec<u64>,
    code: i32,
}

impl Drawn {
    fn new(seed: u64) -> Self {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut below = |end: u64| random.next_u64() % end;
        let mut variants: Vec<(String, Role, usize)> = Vec::new();
        let roles = [
            (Role::Brute, "brute_force/", [0, 1, 1, 2]),
            (Role::Solution, "", [1, 2, 3, 4]),
            (Role::KnownBad, "wrong_answer/", [0, 0, 1, 1]),
        ];
        // In some workspaces all are silent.
        let (first, kinds) = if below(8) == 0 { (8, 2) } else { (0, 11) };
        for (role, folder, counts) in roles {
            for _ in 0..counts[below(4) as usize] {
                let is_right = first == 0
                    && role != Role::KnownBad
                    && below(4) < if role == Role::Brute { 3 } else { 1 };
                let kind = (first + below(if is_right { 3 } else { kinds })) as usize;
                let name = format!("{folder}{}.c", BEHAVIOURS[kind].0);
                if variants.iter().all(|it| it.0 != name) {
                    variants.push((name, role, kind));
                }
            }
        }
        let flags = format!(
            "--no-save -j {} --lane {}",
            [1, 2, 5][below(3) as usize],
            ["auto", "auto", "fresh"][below(3) as usize]
        );
        Self { variants, small: [5, 7, LAST][below(3) as usize], flags, shards: 2 + below(2) }
    }

    fn workspace(&self) -> Workspace {
        let workspace = Workspace::problem(&format!("n : 1..{LAST}"));
        let mut settings = format!("small = 'n <= {}'\n", self.small);
        for (name, _, kind) in &self.variants {
            workspace.variant(name, &echo_after(BEHAVIOURS[*kind].1));
            if name.ends_with("hang.c") {
                settings += &format!("[variants.{name:?}]\ntime_limit = 0.1\n");
            }
        }
        workspace.settings(&settings);
        workspace
    }

    fn role(&self, index: usize) -> Role {
        self.variants[index].1
    }

    fn act(&self, index: usize, n: u32) -> Act {
        BEHAVIOURS[self.variants[index].2].2(n)
    }

    /// The manual's rules, for the variants `who` on the input `n`.
    fn rule(&self, who: &[usize], n: u32) -> Outcome {
        let is_out = |it: usize| {
            self.role(it) == Role::Brute && (n > self.small || self.act(it, n) == Act::Fails("TLE"))
        };
        let ran: Vec<_> = who.iter().copied().filter(|it| !is_out(*it)).collect();
        let fails = |it: usize| matches!(self.act(it, n), Act::Fails(_));
        let acts = |role| {
            ran.iter()
                .filter(|it| self.role(**it) == role)
                .map(|it| self.act(*it, n))
                .collect::<Vec<_>>()
        };
        let (brutes, mut votes) = (acts(Role::Brute), acts(Role::Solution));
        votes.retain(|act| !matches!(act, Act::Fails(_)));
        let (reference, is_dispute) = match brutes.first() {
            Some(first)
                if matches!(first, Act::Fails(_)) || brutes.iter().any(|it| it != first) =>
            {
                (None, true)
            }
            Some(first) => (Some(*first), false),
            None => {
                let count = |act: &Act| votes.iter().filter(|it| *it == act).count();
                let winner =
                    votes.iter().find(|act| count(act) >= 2 && 2 * count(act) > votes.len());
                (winner.copied(), winner.is_none() && votes.len() >= 2)
            }
        };
        let is_wrong = |it: &usize| {
            self.role(*it) != Role::Brute
                && (fails(*it) || reference.is_some_and(|act| act != self.act(*it, n)))
        };
        let mut blamed: Vec<_> = ran.iter().copied().filter(is_wrong).map(Some).collect();
        blamed.extend(is_dispute.then_some(None));
        let is_news = blamed.iter().any(|it| it.is_none_or(|it| self.role(it) == Role::Solution));
        let has_only_known_bad =
            !blamed.is_empty() && ran.iter().all(|it| self.role(*it) == Role::KnownBad);
        let is_checked = is_news || (reference.is_some() && ran.len() >= 2) || has_only_known_bad;
        Outcome { blamed, compared: if is_checked { ran } else { Vec::new() } }
    }

    fn exhaust(&self) -> Expected {
        let count = self.variants.len();
        let mut expected = Expected { compared: vec![0; count], ..Expected::default() };
        let (mut active, mut has_output) = (Vec::from_iter(0..count), false);
        for n in 1..=LAST {
            let mut outcome = self.rule(&active, n);
            if !outcome.blamed.is_empty() {
                let voters =
                    (0..count).filter(|it| active.contains(it) || self.role(*it) == Role::Solution);
                outcome = self.rule(&Vec::from_iter(voters), n);
            }
            outcome.blamed.retain(|it| it.is_none_or(|it| active.contains(&it)));
            expected.checked += u64::from(!outcome.compared.is_empty());
            for variant in outcome.compared.into_iter().filter(|it| active.contains(it)) {
                expected.compared[variant] += 1;
                has_output |=
                    self.role(variant) != Role::KnownBad && self.act(variant, n) != Act::Silent;
            }
            for blamed in &outcome.blamed {
                expected.findings.push((blamed.map(|it| self.variants[it].0.clone()), n));
                expected.code |= i32::from(blamed.is_none_or(|it| self.role(it) == Role::Solution));
            }
            active.retain(|it| !outcome.blamed.contains(&Some(*it)));
            let of_role = |role| active.iter().filter(|it| self.role(**it) == role).count();
            let can_compare =
                (of_role(Role::Brute) > 0 && active.len() > 1) || of_role(Role::Solution) > 1;
            if outcome.blamed.contains(&None) || (!outcome.blamed.is_empty() && !can_compare) {
                break;
            }
        }
        let is_idle = |it: usize| self.role(it) == Role::Solution && expected.compared[it] == 0;
        if expected.code == 0 && (!has_output || (0..count).any(is_idle)) {
            expected.code = 2;
        }
        expected.findings.sort();
        expected
    }

    fn read(&self, report: &Value, code: i32) -> Expected {
        let finding = |it: &Value| {
            (
                it["variant"].as_str().map(str::to_owned),
                it["input"].as_str().unwrap().trim().parse().unwrap(),
            )
        };
        let mut findings: Vec<_> =
            report["findings"].as_array().unwrap().iter().map(finding).collect();
        findings.sort();
        let compared = self
            .variants
            .iter()
            .map(|it| entry(report, "variants", &it.0)["compared"].as_u64().unwrap());
        Expected {
            findings,
            checked: report["checked"].as_u64().unwrap(),
            compared: compared.collect(),
            code,
        }
    }

    /// The report of `search` and its exit code, once its merged shards have given the same or
    /// been refused.
    fn search(&self, workspace: &Workspace, search: &str, refusals: &mut u64) -> (Value, i32) {
        let search = format!("{search} {} --format json", self.flags);
        let (whole, mut files) = (workspace.run(&search), String::new());
        for index in 1..=self.shards {
            let shard = workspace.run(&format!("{search} --shard {index}/{}", self.shards));
            workspace.file(&format!("{index}.json"), shard.stdout);
            files += &format!(" {index}.json");
        }
        let merged = workspace.run(&format!("merge{files} --format json"));
        if merged.stdout.is_empty() {
            merged.exits(2).says("without --shard");
            *refusals += 1;
        } else {
            let [merged, whole] =
                [&merged, &whole].map(|ran| (ran.code, without_lanes(ran.problem())));
            assert_eq!(merged, whole, "{search} {self:?}");
        }
        (whole.problem(), whole.code.unwrap())
    }
}

/// A lane is left when it has given trouble often enough, which depends on the inputs that it saw.
fn without_lanes(mut report: Value) -> Value {
    report["variants"].as_array_mut().unwrap().iter_mut().for_each(|it| it["lane"] = Value::Null);
    report
}

#[test]
fn searches_and_merged_shards_follow_the_naive_model() {
    needs!("gcc");
    let (mut refusals, mut codes) = (0, [0; 3]);
    let count =
        std::env::var("DISSENT_MODEL_WORKSPACES").map_or(WORKSPACES, |it| it.parse().unwrap());
    for drawn in (0..count).map(Drawn::new) {
        let (workspace, expected) = (drawn.workspace(), drawn.exhaust());
        let (report, code) =
            drawn.search(&workspace, &format!("exhaust --max-size {LAST}"), &mut refusals);
        assert_eq!(drawn.read(&report, code), expected, "{drawn:?}");
        codes[code as usize] += 1;

        // The order is another, and a brute force that has hung skips inputs by the clock.
        let everyone = Vec::from_iter(0..drawn.variants.len());
        if drawn.variants.iter().all(|it| !it.0.ends_with("hang.c")) {
            let (report, code) = drawn.search(&workspace, "stress --count 80", &mut refusals);
            assert!(
                (code == 1) == (expected.code == 1) || expected.code == 2,
                "{drawn:?} {report}"
            );
            for (variant, n) in drawn.read(&report, code).findings {
                let blamed = drawn.rule(&everyone, n).blamed;
                let is_blamed = |it: &Option<usize>| {
                    variant.is_none() || it.map(|it| &drawn.variants[it].0) == variant.as_ref()
                };
                assert!(blamed.iter().any(is_blamed), "{variant:?} on {n}: {drawn:?}");
            }
        }
    }
    assert!(codes.iter().all(|count| *count > 0), "the workspaces are too alike: {codes:?}");
    assert!(refusals * 5 <= count, "{refusals} merges were refused");
}

#[test]
fn a_flaky_variant_never_passes_and_never_gets_another_blamed() {
    needs!("gcc");
    for mut drawn in (100..106).map(Drawn::new) {
        drawn.variants = vec![
            ("brute_force/right.c".into(), Role::Brute, 0),
            ("right.c".into(), Role::Solution, 0),
        ];
        let workspace = drawn.workspace();
        workspace
            .file("cases/p/input.spec", "n : 1..60")
            .settings("")
            .variant("flaky.c", &echo_after(FLAKY));
        let search = ["exhaust", "stress --count 60"][drawn.shards as usize % 2];
        let report = workspace.judge(&format!("{search} {}", drawn.flags), 1);
        assert_eq!(report["findings"].as_array().unwrap().len(), 1, "{report}");
        assert_eq!(entry(&report, "findings", "flaky.c")["verdict"], "WA");
    }
}
