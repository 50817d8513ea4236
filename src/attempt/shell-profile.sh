#!/bin/sh
# Read by the work container's interactive shell: the image's own start-up files, then the task's activation.
# shellcheck disable=SC1090,SC1091 # These files exist only in the container.
benchside_path=$PATH
benchside_folder=$PWD
[ -r /etc/profile ] && . /etc/profile

# /etc/profile resets PATH, which would hide the tools that the image put there with ENV.
benchside_lost=
benchside_rest=$benchside_path:
while [ -n "$benchside_rest" ]; do
  case :$PATH: in
    *":${benchside_rest%%:*}:"*) ;;
    *) benchside_lost=$benchside_lost${benchside_rest%%:*}: ;;
  esac
  benchside_rest=${benchside_rest#*:}
done
export PATH="$benchside_lost$PATH"

[ -n "${BASH_VERSION-}" ] && [ -r ~/.bashrc ] && . ~/.bashrc
. /opt/.benchside/activate.sh
cd "$benchside_folder" || true
unset benchside_path benchside_folder benchside_lost benchside_rest

# Marks where each command starts and ends, for activity-terminal.ts. Bash prints PS0 from version 4.4 on.
# shellcheck disable=SC2016,SC2089,SC2090,SC3044,SC3045 # This part runs only in Bash, which expands PS0 itself.
if [ -n "${BENCHSIDE_MARKS-}" ] && [ -n "${BASH_VERSION-}" ]; then
  benchside_mark() {
    printf '\033]7633;%s;%s;%s\n' "$benchside_nonce" "$1" "$2"
    HISTTIMEFORMAT='' builtin history 1
    printf '\007'
  }
  benchside_prompt() {
    set -- $?
    benchside_mark prompt "$1"
    return "$1"
  }
  benchside_nonce=$BENCHSIDE_MARKS
  # A command is known from the history, so only a leading space may keep one out of that.
  HISTCONTROL=ignorespace HISTIGNORE=''
  PS0=${PS0-}'$(benchside_mark start "$PWD")'
  PROMPT_COMMAND="benchside_prompt
${PROMPT_COMMAND-}"
  export -n PS0 PROMPT_COMMAND
fi
unset BENCHSIDE_MARKS
