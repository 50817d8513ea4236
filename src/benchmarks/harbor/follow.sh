#!/bin/sh
# Usage: follow.sh SCRIPT OUTPUT_FILE [LOG...]
# Runs a task's script as Harbor does, into a file, and meanwhile prints what that file and the logs gain.
script=$1
output=$2
shift
most_bytes=33554432

# Takes OFFSET:PATH pairs. `tail -F` cannot be told to print what is left and then stop.
follow() {
  while :; do
    [ -e "$running" ] && last=false || last=true
    for entry; do
      shown=${entry%%:*}
      log=${entry#*:}
      size=$(size_of "$log")
      [ "$size" -lt "$shown" ] && shown=0
      if [ "$size" -gt "$shown" ] && [ "$shown" -lt $most_bytes ]; then
        tail -c +$((shown + 1)) "$log" | head -c $(((size < most_bytes ? size : most_bytes) - shown))
      fi
      shift
      set -- "$@" "$size:$log"
    done
    $last && return
    pause
  done
}

# In slices, so that the end of the script is not kept waiting. Some `sleep`s take only whole seconds.
pause() {
  for _ in 1 2 3 4; do
    [ -e "$running" ] || return
    sleep 0.05 || { sleep 1 && return; }
  done
}

size_of() {
  { [ -f "$1" ] && wc -c <"$1"; } 2>/dev/null || echo 0
}

: >"$output"
for log; do
  shift
  set -- "$@" "$(size_of "$log"):$log"
done
running=$(mktemp)
follow "$@" 2>/dev/null &

# In the foreground, since a background job would pass an ignored SIGINT on to the tests.
# shellcheck disable=SC2016 # The inner shell expands it, and so runs a script that has no #! line.
"$(command -v bash || echo sh)" -c '"$0"' "$script" >"$output" 2>&1
status=$?
rm -f "$running"
wait
exit $status
