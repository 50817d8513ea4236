#!/bin/sh
# One step in carrying an artifact from the agent's container to the verifier's.
#   kind PATH                prints "folder", "file" or nothing
#   folder PATH, file PATH   makes room for one
#   exclude PATH PATTERN...  deletes what `tar --exclude` would have left out
set -eu
step=$1
path=$2
shift 2

case $step in
  kind)
    if [ -d "$path" ]; then printf folder; elif [ -e "$path" ]; then printf file; fi
    ;;
  folder)
    [ ! -d "$path" ] || find "$path/" -mindepth 1 -maxdepth 1 -exec rm -rf {} +
    ;;
  file)
    mkdir -p "$(dirname "$path")"
    chmod a+rwx "$(dirname "$path")"
    ;;
  exclude)
    chmod a+rwx "$path"
    cd "$path"
    for pattern; do
      find . -mindepth 1 \( -path "$pattern" -o -path "*/$pattern" \) -prune -exec rm -rf {} +
    done
    ;;
esac
