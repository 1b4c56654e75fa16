# Bash completion for pycore. Options and plugins come from the command itself, so they cannot go stale.
_pycore() {
    local command=$1 word=$2 previous=$3 choices
    case $previous in
    --tokenizer | --parser | --compiler | --opcodes | --passes)
        local kind=${previous#--}
        choices=$("$command" plugins | cut -c3- | awk -v kind="${kind/passes/pass}" '$1 == kind { print $2 }')
        ;;
    new-plugin)
        choices=$("$command" new-plugin --help | awk '/^  [a-z]+   *[a-z]/ { print $1 }')
        ;;
    *)
        local subcommands subcommand=run
        subcommands=$("$command" --help | awk '/^  [a-z]/ { print $1 }')
        grep -qxF -- "${COMP_WORDS[1]}" <<<"$subcommands" && subcommand=${COMP_WORDS[1]}
        if [[ $word == --* ]]; then
            choices=$("$command" "$subcommand" --help | grep -oE -- '--[a-z][a-z-]+' | sort -u)
        elif ((COMP_CWORD == 1)); then
            choices=$subcommands
        fi
        ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _pycore pycore
