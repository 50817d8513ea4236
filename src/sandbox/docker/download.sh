#!/bin/sh
# Usage: download.sh [PATH...] <LIST
# Archives the absolute paths listed one to a line, and the arguments, whose names may hold line breaks.
export LC_ALL=C
unset TAR_OPTIONS TAPE

case $(tar --version 2>/dev/null) in
  *'GNU tar'*) set -- --no-unquote -T - "$@" ;;
  *) set -- -T - "$@" ;;
esac
exec tar -cf - "$@"
