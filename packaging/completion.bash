# shellcheck shell=bash
# Completes w2v-fast's commands, flags and choices, all from its own help.

_w2v_fast() {
  local word=$2 previous=$3 command=() commands help choices=""
  commands=$("$1" -help | sed -n 's/^ *w2v-fast \(.* | .*\) -help$/\1/p' | tr -d '|')
  [[ " $commands " != *" ${COMP_WORDS[1]:-?} "* ]] || command=("${COMP_WORDS[1]}")
  help=$("$1" "${command[@]}" -help)
  if [[ $word == -* ]]; then
    choices=$(grep -oE '^  -[a-z0-9-]+' <<<"$help")
  elif [[ $previous == -* ]]; then
    choices=$(grep -A 1 -F -- "  $previous " <<<"$help" |
      sed -nE '2 { s/;.*//; /^ +([a-z0-9-]+, )*[a-z0-9-]+ or [a-z0-9-]+$/ { s/,| or / /g; p } }')
  elif ((COMP_CWORD == 1)); then
    choices=$commands
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _w2v_fast w2v-fast
