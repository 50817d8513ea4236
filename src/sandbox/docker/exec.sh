#!/bin/sh
# Usage: exec.sh STDIN_BYTES COMMAND...
# Runs a command between notes (see notes.ts). An engine ends the stream in the same way whether the command
# finished or the container died, so only a closing note on each stream proves that the output is whole.

# The shell's own remarks, such as "Killed", are not the command's output.
exec 3>&2 2>/dev/null
# Outlive a command that signals its whole process group.
trap : HUP INT TERM

note() { printf '\036%s %s %s\036' "$BENCHSIDE_EXEC" "$1" "$2"; }
tool() { PATH=/usr/bin:/bin:$PATH "$@"; }
run() { (shift && exec "$@" 2>&3 3>&-); }

note started $$ >&3
if [ "$1" -eq 0 ]; then
  run "$@" </dev/null
else
  # Input is counted, since a Windows pipe cannot be half closed.
  tool head -c "$1" | {
    run "$@"
    set -- $?
    tool cat >/dev/null
    exit "$1"
  }
fi
set -- $?
note exited "$1"
note exited "$1" >&3

# Engines drop output that is still unread soon after the exit, so stay until the reader has caught up.
read -r _
exit "$1"
