# shellcheck shell=bash
# Bash completion for fitgrid. It reads the program's own help, and so cannot fall behind it.

_fitgrid() {
  local program=${COMP_WORDS[0]} command=${COMP_WORDS[1]} word=${COMP_WORDS[COMP_CWORD]}
  local previous=${COMP_WORDS[COMP_CWORD - 1]} choices view=""
  if ((COMP_CWORD == 1)); then
    choices=$("$program" --help | sed -n '/^Subcommands:/,$s/^  \([a-z]\+\) .*/\1/p')
  elif [[ $word == -* ]]; then
    choices=$("$program" "$command" --help | grep -oE '^  (-[a-z],)?--[a-z-]+' | grep -oE -- '--.*')
  else
    choices=$("$program" "$command" --help | grep -F -- " $previous " |
      sed -n 's/.*{\(.*\)}.*/\1/p' | tr , ' ')
    case $command:$COMP_CWORD:$previous in
      *:--model | show:2:* | explain:2:* | size:2:*) view=models ;;
      *:--hardware | show:3:[^-]* | explain:3:[^-]* | recommend:2:*) view=hardware ;;
      *:--quant | *:--workload | *:--mode) view=${previous#--}s ;;
    esac
    if [[ -n $view ]]; then
      # compgen expands its word list, so only what looks like a slug may enter it.
      choices=$("$program" query --format csv "SELECT slug FROM $view" 2>/dev/null |
        tail -n +2 | grep -E '^[A-Za-z0-9._-]+$')
    fi
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _fitgrid fitgrid
