#!/bin/bash
# Usage: apply.sh in_place|sparingly REPOSITORY PATCH
# The harness's tries at a patch. What they print goes to stderr. Stdout gets facts, as KEY=VALUE ended by a NUL.
set -euo pipefail
cd "$2"
repository=$PWD
patch=$3
exec 3>&1 >&2

# Without these checks, a broken image would pass for a patch that does not apply.
git --git-dir=.git rev-parse --verify HEAD >/dev/null
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

tell() { printf '%s=%s\0' "$1" "$2" >&3; }
tell_each() { while IFS= read -r -d '' value; do tell "$1" "$value"; done; }

# Git's own failures go up to status 129; beyond that, a signal ended the command.
try() {
  local status=0
  "$@" </dev/null >"$scratch/said" 2>&1 || status=$?
  cat "$scratch/said"
  if ((status > 129)) || grep -qE '^(error|fatal|patch): .*No space left on device' "$scratch/said"; then exit 1; fi
  return "$status"
}

try_plainly() {
  if try git apply "$patch"; then
    tell command 'git apply'
  else
    tell refusal "$(head -n 100 "$scratch/said" | tr -d '\0')"
    return 1
  fi
}

# After a conflict in --3way the checkout fails, so later tries meet the conflict's markers. That is official too.
try_leniently() {
  local command
  for command in 'git apply --3way' 'git apply --reject' 'patch --batch --forward --fuzz=5 -p1 -i'; do
    try git checkout -- .
    try git clean -fdq
    # shellcheck disable=SC2086 # The command is several words.
    try $command "$patch" && tell command "${command% -i}" && return
  done
  command -v patch >/dev/null || tell missing patch
  try git apply --check --reverse "$patch" && tell command 'git apply --check --reverse'
}

tell_uncommitted() {
  git -c core.fileMode=false ls-files -z --modified --others --exclude-standard --directory --no-empty-directory |
    tell_each discarded || true
}

tell_conflicts() { git ls-files -z --unmerged | cut -z -f 2- | uniq -z | tell_each conflicted || true; }

# Exactly as the harness does it. Its resets also discard what the image had not committed.
in_place() {
  try_plainly && return
  tell_uncommitted
  try_leniently || return 0
  tell_conflicts
}

# Copies the paths on stdin from one folder to another, and removes there those that are missing here.
carry() {
  local path
  while IFS= read -r -d '' path; do
    if [[ -f $1/$path || -L $1/$path ]]; then
      rm -rf "${2:?}/$path"
      mkdir -p "$(dirname "$2/$path")"
      cp -a "$1/$path" "$2/$path"
    elif [[ -f $2/$path || -L $2/$path ]]; then
      rm "$2/$path"
    fi
  done
}

# The resets happen in another work tree with another index, and only what the patch did is brought back.
# Stdin has the paths that the patch names, each ended by a NUL.
sparingly() {
  cat >"$scratch/named"
  try_plainly && return
  tell_uncommitted
  mkdir "$scratch/tree"
  carry "$repository" "$scratch/tree" <"$scratch/named"
  cp .git/index "$scratch/index"
  cd "$scratch/tree"
  export GIT_DIR=$repository/.git GIT_WORK_TREE=$PWD GIT_INDEX_FILE=$scratch/index
  local start
  start=$(git write-tree)
  try_leniently || return 0
  tell_conflicts
  {
    cat "$scratch/named"
    git diff -z --name-only --no-renames --ignore-submodules "$start" --
    git ls-files -z --others --exclude='*.rej' --exclude='*.orig'
  } | sort -zu | carry "$scratch/tree" "$repository"
}

"$1"
if [[ $1 == sparingly ]]; then rm "$patch"; fi
