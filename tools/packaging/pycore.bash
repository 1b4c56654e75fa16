# Bash completion for pycore. Options and plugins come from the command itself, so they cannot go stale.

# _pycore_plugins COMMAND KIND: the names of the plugins of a kind, which is a regular expression.
_pycore_plugins() { "$1" plugins | cut -c3- | awk -v kind="^($2)\$" '$1 ~ kind { print $2 }'; }

_pycore() {
    local command=${1/#\~/$HOME} word=$2 previous=$3 choices=
    case $previous in
    --tokenizer | --parser | --compiler | --opcodes) choices=$(_pycore_plugins "$command" "${previous#--}") ;;
    --passes | --after)
        choices=$(_pycore_plugins "$command" pass)
        [[ $word != *,* ]] || choices=$(compgen -P "${word%,*}," -W "$choices")
        ;;
    --plugin) choices=$(_pycore_plugins "$command" 'dispatch|overlay|syntax|plugin') ;;
    --set)
        choices=$("$command" plugins | sed -nE 's/^ {6}([a-z0-9_.-]+=).*/\1/p')
        compopt -o nospace 2>/dev/null
        ;;
    --dialect) choices='3.13 2.7' ;;
    --jit) choices='on off' ;;
    new-plugin) choices=$("$command" new-plugin --help | awk '/^  [a-z]+  +[a-z]/ { print $1 }') ;;
    *)
        local subcommands subcommand=run
        subcommands=$("$command" --help | awk '/^  [a-z]/ { print $1 }')
        grep -qxF -- "${COMP_WORDS[1]}" <<<"$subcommands" && subcommand=${COMP_WORDS[1]}
        if [[ $word == --* ]]; then
            choices=$({ echo --help; "$command" "$subcommand" --help; } | grep -oE -- '--[a-z][a-z-]+' | sort -u)
        elif [[ $COMP_CWORD == 1 || $previous == help ]]; then
            choices=$subcommands
        fi
        ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
    # A script's name may start as a subcommand's does.
    if ((COMP_CWORD == 1 && ${#COMPREPLY[@]} > 0)); then
        mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -X '!*.py' -- "$word")
    fi
}
complete -o default -F _pycore pycore
