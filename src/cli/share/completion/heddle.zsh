#compdef heddle
_heddle() {
  local -a candidates
  candidates=(${(f)"$(heddle completion --words "${(@)words[2,CURRENT]}" 2>/dev/null)"})
  compadd -a candidates || _files
}
if [[ $funcstack[1] == _heddle ]]; then _heddle "$@"; else compdef _heddle heddle; fi
