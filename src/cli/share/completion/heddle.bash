_heddle() {
  mapfile -t COMPREPLY < <(heddle completion --words "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -o bashdefault -F _heddle heddle
