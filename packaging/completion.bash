# shellcheck shell=bash disable=SC2207
# Completes tamp's own subcommands, and hands any other command to that command's completion.
_tamp() {
    local word=${COMP_WORDS[COMP_CWORD]}
    case $COMP_CWORD:${COMP_WORDS[1]} in
        1:*) COMPREPLY=($(compgen -c -W 'home compare layout archive gclog --help --version' -- "$word")) ;;
        2:home) COMPREPLY=($(compgen -d -- "$word")) ;;
        2:archive) COMPREPLY=($(compgen -W 'list show verify clean' -- "$word")) ;;
        2:compare) COMPREPLY=($(compgen -c -W '--runs --' -- "$word")) ;;
        *:home | *:compare | *:layout | *:archive | *:gclog) COMPREPLY=() ;;
        *) ! declare -F _command_offset >/dev/null || _command_offset 1 ;;
    esac
}
complete -o default -F _tamp tamp
