#!/bin/sh
# Describes each tracked or unignored file under $1, one a line, after a line for a file made just now.
# The last line is "end" only if nothing failed.
# A listed file may have been deleted, so stat's errors are expected; the caller reads whatever it misses.
set -eu
export LC_ALL=C
cd "$1"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
format='%s|%f|%i|%y|%z|%n'
stat -c "$format" "$scratch"

if [ -e .git ] && command -v git >/dev/null &&
  # Naming the repository outright lets Git read it whoever owns it.
  git --git-dir=.git --work-tree=. -c core.fsmonitor= \
    ls-files -z --cached --others --exclude-standard --exclude=__pycache__ >"$scratch/listed" 2>/dev/null; then
  tr '\n\0' '\0\n' <"$scratch/listed" | sed 's|^|./|' | tr '\n\0' '\0\n' |
    { xargs -0 -r stat -c "$format" 2>/dev/null || true; } >"$scratch/described"
  cat "$scratch/described"
  # Git lists a submodule or nested repository as one folder.
  { grep '^[0-9]*|4' "$scratch/described" || true; } | cut -d '|' -f 6- | sed -n '/^\.\//p' | tr '\n' '\0' >"$scratch/starts"
  pruned='-name .git -o -name __pycache__'
else
  printf '.\0' >"$scratch/starts"
  pruned='-name .git -o -name __pycache__ -o -name .pytest_cache -o -name node_modules -o -name .venv'
fi

# shellcheck disable=SC2016 # The inner shell expands these.
format=$format pruned=$pruned xargs -0 -r sh -c \
  'find "$@" \( $pruned \) -prune -o \( -type f -o -type l \) -exec stat -c "$format" {} + 2>/dev/null; true' \
  find <"$scratch/starts"
echo end
