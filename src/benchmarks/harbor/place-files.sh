#!/bin/sh
# Usage: place-files.sh OWNER ROOT STAGING [PATH...]
# Makes ROOT, and puts STAGING/0, STAGING/1 and so on at the paths there. A path with nothing staged is deleted.
# A file that existed keeps its owner and permissions; what is new belongs to OWNER.
set -eu
owner=$1
root=$2
staging=$3
shift 3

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
  else
    make_folder "$(dirname "$2")"
    rm -f "$2"
    mv "$1" "$2"
    chown -h "$owner" "$2"
  fi
}

make_folder "$root"
cd "$root"
number=0
for path; do
  if [ -e "$staging/$number" ] || [ -L "$staging/$number" ]; then
    place "$staging/$number" "./$path"
  else
    rm -f "./$path"
    rmdir -p "$(dirname "./$path")" 2>/dev/null || true
  fi
  number=$((number + 1))
done
rm -rf "$staging"
