"""Contest bugs that neither tiny nor plainly random inputs are likely to show.

Each source has one `@`, which the right and the wrong version fill differently.
"""

from pathlib import Path
from typing import NamedTuple


class Bug(NamedTuple):
    name: str
    extension: str
    spec: str
    source: str
    right: str
    wrong: str

    def write(self, root: Path) -> None:
        files = {
            f"cases/{self.name}/input.spec": self.spec,
            f"solutions/{self.name}/brute.{self.extension}": self.source.replace("@", self.right),
            f"solutions/{self.name}/wrong.{self.extension}": self.source.replace("@", self.wrong),
        }
        for name, text in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text)


def cpp(body: str, above: str = "") -> str:
    head = "#include <bits/stdc++.h>\nusing namespace std;\nusing ll = long long;\n"
    return f"{head}{above}\nint main() {{\n    ios::sync_with_stdio(false);{body}}}\n"


READ_ARRAY = """
    int n;
    cin >> n;
    vector<ll> a(n);
    for (ll &x : a) cin >> x;"""

FLOAT_ROOT = """
import math
n = int(input())
print(@)
"""

DIGITS = """
    ll n;
    cin >> n;
    cout << @ << endl;
"""

TRIAL_DIVISION = """
n = int(input())
divisors, d = 0, 1
while d * d @ n:
    divisors += (n % d == 0) * (1 if d * d == n else 2)
    d += 1
print(divisors)
"""

FREE_DELIVERY = """
    ll total = 0;
    for (ll price : a) total += price + price / 10;
    cout << (total @ 734512 ? total : total + 500) << endl;
"""

MODULUS = """
    ll sum = 0;
    for (ll x : a) {
        sum += x;
        if (sum @ 998244353) sum -= 998244353;
    }
    cout << sum << endl;
"""

ADDRESS = """
def is_address(text):
    parts = text.split(".")
    if len(parts) != 4:
        return False
    for part in parts:
        if not part or (part[0] == "0" and len(part) > 1) or int(part) @ 256:
            return False
    return True
print(is_address(input()))
"""

COMMENTS = """
code = input()
start = code.find("/*")
end = code.find("*/", start + @) if start >= 0 else -1
print(code if end < 0 else code[:start] + code[end + 2 :], "end")
"""

LONGEST_RUN = """
fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let a: Vec<i64> = text.split_whitespace().skip(1).map(|it| it.parse().unwrap()).collect();
    let (mut run, mut longest): (@, _) = (0, 0);
    for i in 1..a.len() {
        run = if a[i] == a[i - 1] + 1 { run + 1 } else { 0 };
        longest = longest.max(run);
    }
    println!("{longest}");
}
"""

DISTINCT = """
    @<ll> seen;
    for (ll x : a) seen.insert(x);
    cout << seen.size() << endl;
"""

QUICKSORT = """
void quick(vector<ll> &a, int low, int high) {
    if (low >= high) return;
    ll pivot = a[(low + high) / 2];
    int i = low, j = high;
    while (i <= j) {
        while (a[i] < pivot) i++;
        while (a[j] > pivot) j--;
        if (i <= j) swap(a[i++], a[j--]);
    }
    quick(a, low, j);
    quick(a, i, high);
}"""

SAME_WORDS = """
    string s, t;
    cin >> s >> t;
    auto hash = [](const string &word) {
        ll value = 0;
        for (char c : word) value = (value * 911 + c) % 1000000007;
        return value;
    };
    cout << (s.size() == t.size() && @) << endl;
"""

SPLITS = """
string s;
bool hopeless[100];
bool splits(size_t at) {
    if (at == s.size()) return true;
    for (size_t end = at + 1; end <= s.size() && end <= at + 3 && !hopeless[at]; end++)
        if (end > at + 1 && s[at] == s[end - 1] && splits(end)) return true;
    hopeless[at] = @;
    return false;
}"""

LAST_SEEN = """
    static int last[@];
    for (int i = 0; i < n; i++) last[i + 1] = a[i] % 2 ? i + 1 : last[i];
    cout << last[n] << endl;
"""

ARRAY = "n : 1..3e5\na[n] : 1..1e9\n"
BUGS = [
    Bug("float-root", "py", "n : 1..1e18\n", FLOAT_ROOT, "math.isqrt(n)", "int(n**0.5)"),
    Bug(
        "log-digits",
        "cpp",
        "n : 1..2e18\n",
        cpp(DIGITS),
        "to_string(n).size()",
        "int(log10(n)) + 1",
    ),
    Bug("square", "py", "n : 1e7..1e9\n", TRIAL_DIVISION, "<=", "<"),
    Bug(
        "free-delivery",
        "cpp",
        "n : 2..20\na[n] : 1..5e5\n",
        cpp(READ_ARRAY + FREE_DELIVERY),
        ">=",
        ">",
    ),
    Bug("modulus", "cpp", "n : 3..99\na[n] : 1e6..4e8\n", cpp(READ_ARRAY + MODULUS), ">=", ">"),
    Bug("address", "py", "s[1..20] : [0-9.]\n", ADDRESS, ">=", ">"),
    Bug("comments", "py", "s[1..500] : [!-~]\n", COMMENTS, "2", "1"),
    Bug("longest-run", "rs", ARRAY, LONGEST_RUN, "u32", "u16"),
    Bug("hash-set", "cpp", ARRAY, cpp(READ_ARRAY + DISTINCT), "set", "unordered_set"),
    Bug(
        "quicksort",
        "cpp",
        ARRAY,
        cpp(READ_ARRAY + "\n    @;\n    cout << a[n / 2];\n", QUICKSORT),
        "ranges::sort(a)",
        "quick(a, 0, n - 1)",
    ),
    Bug(
        "same-hash",
        "cpp",
        "s[1..1e5] : [a-z]\nt[1..1e5] : [a-z]\n",
        cpp(SAME_WORDS),
        "s == t",
        "hash(s) == hash(t)",
    ),
    Bug(
        "no-memo",
        "cpp",
        "s[1..99] : [a-z]\n",
        cpp("\n    cin >> s;\n    cout << splits(0);\n", SPLITS),
        "true",
        "false",
    ),
    Bug("short-array", "cpp", ARRAY, cpp(READ_ARRAY + LAST_SEEN), "300001", "300000"),
]
