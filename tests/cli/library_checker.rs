//! Library Checker problems.

use crate::harness::{Workspace, verdicts};

const INFO: &str = "timelimit = 3\nchecker = 'check.py'\n\
    [[tests]]\nname = 'example.in'\nnumber = 1\n[[tests]]\nname = 'near_max.cpp'\nnumber = 2\n\
    [[solutions]]\nname = 'square.py'\nexpect = 'WA'\n\
    [[solutions]]\nname = 'function.cpp'\nfunction = true\n[params]\nN_MAX = 3\n";

#[test]
fn tests_come_from_the_generators_and_parameters() {
    needs!("python3", "g++");
    let workspace = Workspace::new();
    let main = |body: &str| format!("#include \"io.h\"\nint main(int, char** argv) {{ {body} }}");
    workspace.file("common/io.h", "#include <cstdio>\n#include <cstdlib>\nint twice(int);");
    for (name, content) in [
        ("info.toml", INFO),
        ("gen/example_00.in", "2\n"),
        (
            "gen/near_max.cpp",
            &format!(
                "#include \"../params.h\"\n{}",
                main(r#"printf("%lld\n", N_MAX - atoi(argv[1]));"#)
            ),
        ),
        (
            "check.py",
            "import sys\nsys.exit(len({int(open(path).read()) for path in sys.argv[2:]}) - 1)",
        ),
        ("sol/correct.cpp", &main(r#"printf("%d", 2 * (getchar() - '0'));"#)),
        ("sol/function.cpp", "int twice(int n) { return n + n; }"),
        ("grader/grader.cpp", &main(r#"printf("%d", twice(getchar() - '0'));"#)),
        ("sol/square.py", "print(int(input()) ** 2)"),
    ] {
        workspace.file(&format!("math/double/{name}"), content);
    }
    let report = workspace.judge("run math", 0);
    assert_eq!(verdicts(&report, "square.py"), "AC WA AC");
    assert_eq!(verdicts(&report, "function.cpp"), "AC AC AC");
    workspace.file("math/double/info.toml", INFO.replace("N_MAX = 3", "N_MAX = 4"));
    assert_eq!(verdicts(&workspace.judge("run math -s square", 0), "square.py"), "AC WA WA");
    workspace.file("math/double/params.h", "#define N_MAX (long long)3\n");
    workspace.run("run math").exits(2).says("params.h is older");
}
