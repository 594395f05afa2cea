# shellcheck shell=bash
_nqueens() {
  local words
  words=$("${1/#\~/$HOME}" --completions "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null | cut -d : -f 1)
  if [[ $words == / ]]; then compopt -o default && return; fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}
complete -F _nqueens nqueens
