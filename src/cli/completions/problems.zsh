_dissent_problems() {
    local -a problems
    problems=(${(f)"$(dissent completions --problems 2>/dev/null)"})
    compadd -a problems || _files
}

