#!/bin/sh
# Usage: place-files.sh OWNER ROOT [STAGED PATH]...
# Makes ROOT, and puts each staged file at its path there, or deletes the path if nothing was staged.
# A file that existed keeps its owner and permissions; what is new belongs to OWNER.
set -eu
owner=$1

make_folder() {
  [ -d "$1" ] && return
  make_folder "$(dirname "$1")"
  mkdir "$1"
  chown "$owner" "$1"
}

place() {
  if [ -f "$2" ] && [ ! -L "$2" ] && [ ! -L "$1" ]; then
    cat "$1" >"$2"
    if [ ! -x "$1" ]; then chmod a-x "$2"; elif [ ! -x "$2" ]; then chmod a+x "$2"; fi
    rm "$1"
  else
    make_folder "$(dirname "$2")"
    rm -f "$2"
    mv "$1" "$2"
    chown -h "$owner" "$2"
  fi
}

make_folder "$2"
cd "$2"
shift 2
while [ $# -gt 0 ]; do
  if [ -e "$1" ] || [ -L "$1" ]; then
    place "$1" "./$2"
  else
    rm -f "./$2"
    rmdir -p "$(dirname "./$2")" 2>/dev/null || true
  fi
  rmdir "$(dirname "$1")" 2>/dev/null || true
  shift 2
done
