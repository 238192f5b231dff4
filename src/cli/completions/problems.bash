
# Where a problem is wanted, offers the problems' names; failing those, bash offers files.
_dissent_with_problems() {
    _dissent "$@"
    local word name flags=" @VALUE_FLAGS@ " commands=" @COMMANDS@ "
    [[ $2 == -* || $flags == *" $3 "* || $3 == = ]] && return 0
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        [[ $commands == *" $word "* ]] || continue
        COMPREPLY=()
        while IFS= read -r name; do
            [[ $name == "$2"* ]] && COMPREPLY+=("$(printf %q "$name")")
        done < <(dissent completions --problems 2>/dev/null)
        break
    done
    return 0
}
complete -F _dissent_with_problems -o bashdefault -o default dissent
