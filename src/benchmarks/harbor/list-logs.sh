#!/bin/sh
# Usage: list-logs.sh FIND_ARGUMENT...
# Prints "SIZE PATH" for each file found.
# Of a long console log only the ends are kept, in place: the container is about to be removed.
end_bytes=4000000

find "$@" -type f -exec wc -c {} + 2>/dev/null | while read -r size path; do
  case $path in
    *.xml | *.json) ;;
    /*)
      if [ "$size" -gt $((2 * end_bytes)) ]; then
        {
          head -c $end_bytes "$path"
          printf '\n[%s bytes left out]\n' $((size - 2 * end_bytes))
          tail -c $end_bytes "$path"
        } >"$path.ends" && mv "$path.ends" "$path" && size=$((2 * end_bytes))
      fi
      ;;
    *) continue ;;
  esac
  printf '%s %s\n' "$size" "$path"
done
