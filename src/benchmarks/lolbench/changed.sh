#!/bin/sh
# Usage: changed.sh PATH...
# Run in the repository. Prints those of the paths that differ from HEAD, and nothing if Git cannot tell.
git --git-dir=.git --literal-pathspecs status --porcelain -- "$@" 2>/dev/null || true
