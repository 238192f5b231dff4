complete -c dissent -n "__fish_dissent_using_subcommand @COMMANDS@" -a "(dissent completions --problems 2>/dev/null)" -d problem
