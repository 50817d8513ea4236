#!/bin/sh
# Writes files under $1, giving new ones to the owner $2. Standard input is a tar archive of numbered files and a
# plan, whose lines are: number, mode ("-" deletes), the MODE:BLOB that must be there ("-" for none), path.
# Prints "NUMBER raced" or "NUMBER blocked" for each file that it leaves alone.
set -eu
cd "$1"
new_owner=$2
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
tar -xmf - -C "$stage"

version_of() {
  if [ -L "$1" ]; then
    link=$(readlink "$1")
    printf 120000:
    printf 'blob %s\0%s' "$(printf %s "$link" | wc -c)" "$link" | sha1sum | cut -c1-40
  elif [ -f "$1" ]; then
    facts=$(stat -c '%A %s' "$1")
    case $facts in ???[xs]*) printf 100755: ;; *) printf 100644: ;; esac
    { printf 'blob %s\0' "${facts#* }" && cat "$1"; } | sha1sum | cut -c1-40
  else
    echo -
  fi
}

make_folder() {
  [ "$1" = . ] && return
  make_folder "${1%/*}" && [ ! -L "$1" ] || return
  [ -d "$1" ] || { mkdir "$1" 2>/dev/null && chown "$new_owner" "$1"; }
}

# Python trusts bytecode whose source has the same size and whole-second time.
drop_bytecode() {
  case $1 in *.py)
    name=${1##*/}
    rm -f "${1%/*}/__pycache__/${name%.py}".*.pyc
    rmdir "${1%/*}/__pycache__" 2>/dev/null || true
    ;;
  esac
}

# Stages the file beside its target, with the owner and permissions of the one that it replaces.
stage_beside() {
  incoming=${path%/*}/.benchside-incoming
  owner=$new_owner
  permissions=644
  if [ -f "$path" ] && [ ! -L "$path" ]; then
    owner=$(stat -c %u:%g "$path")
    permissions=$(stat -c %a "$path")
  fi
  rm -f "$incoming"
  mv "$stage/$number" "$incoming"
  chown -h "$owner" "$incoming"
  case $mode in
    100755) chmod "$permissions" "$incoming" && chmod a+x "$incoming" ;;
    100644) chmod "$permissions" "$incoming" && chmod a-x "$incoming" ;;
  esac
}

while IFS= read -r line; do
  number=${line%% *} line=${line#* }
  mode=${line%% *} line=${line#* }
  expected=${line%% *} path=./${line#* }

  if [ "$mode" != - ]; then
    if ! make_folder "${path%/*}" || { [ -d "$path" ] && [ ! -L "$path" ] && ! rmdir "$path" 2>/dev/null; }; then
      echo "$number blocked"
      continue
    fi
    stage_beside
  fi
  if [ "$(version_of "$path")" != "$expected" ]; then
    echo "$number raced"
    [ "$mode" = - ] || rm -f "$incoming"
    continue
  fi
  # mv would follow a link to a folder.
  if [ "$mode" = - ] || [ -L "$path" ]; then rm -f "$path"; fi
  [ "$mode" = - ] || mv -f "$incoming" "$path"
  drop_bytecode "$path"
  [ "$mode" != - ] || rmdir -p "${path%/*}" 2>/dev/null || true
done <"$stage/plan"
