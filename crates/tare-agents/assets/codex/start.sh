# shellcheck shell=bash
# Written by `tare init`. bash and zsh read this before each line that Codex gives them. If Codex
# itself started the shell, and so reads its output, the shell starts again under tare.

if [ -n "${ZSH_VERSION-}" ]; then
  tare_line=${ZSH_EXECUTION_STRING-}
  tare_theirs=${TARE_PREVIOUS_ZDOTDIR:-${TARE_INHERITED_ZDOTDIR:-$HOME}}/.zshenv
  tare_shell=${ZSH_ARGZERO-zsh}
  if [[ -o login ]]; then tare_flags=-lc; else tare_flags=-c; fi
else
  tare_line=${BASH_EXECUTION_STRING-}
  # bash would have expanded the variables in it, and a leading tilde.
  eval "tare_theirs=\"${TARE_PREVIOUS_BASH_ENV:-${TARE_INHERITED_BASH_ENV-}}\""
  case $tare_theirs in \~/*) tare_theirs=$HOME${tare_theirs#\~} ;; esac
  tare_shell=$BASH
  if shopt -q login_shell; then tare_flags=-lc; else tare_flags=-c; fi
fi

case $tare_line in
  # This shell only restores the user's environment, and then starts the one that runs the line.
  __CODEX_SNAPSHOT_*) ;;
  *)
    # The line, and all that it starts, gets the user's own start-up files back.
    export BASH_ENV=${TARE_PREVIOUS_BASH_ENV:-${TARE_INHERITED_BASH_ENV-}}
    export ZDOTDIR=${TARE_PREVIOUS_ZDOTDIR:-${TARE_INHERITED_ZDOTDIR-}}
    [ -n "$BASH_ENV" ] || unset BASH_ENV
    [ -n "$ZDOTDIR" ] || unset ZDOTDIR
    if [ -n "$tare_line" ] && [ -s '@TARE@' ] && '@TARE@' shell codex --started-by="$PPID" 2>/dev/null; then
      exec '@TARE@' shell codex --folder '@FOLDER@' -- "$tare_shell" "$tare_flags" "$tare_line"
    fi
    ;;
esac

# shellcheck source=/dev/null
[ ! -r "$tare_theirs" ] || . "$tare_theirs"
unset tare_line tare_theirs tare_shell tare_flags
