#!/bin/sh
# Puts back the hidden tests, whose patch is on the input. Some scripts leave them, or only their new files, in place.
patch=$(mktemp) && cat >"$patch" || exit
git apply --reverse --check "$patch" || git apply --reject "$patch"
