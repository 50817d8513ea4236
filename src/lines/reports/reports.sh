#!/bin/sh
# Usage: reports.sh (begin | list) REPOSITORY
#   begin   forgets earlier runs
#   list    prints the path of each file written since that may be a coverage report, ended by NUL
marker=/opt/.benchside/state/coverage
root=$2

own_files() {
  find "$root" \( -name .git -o -name node_modules \) -prune -o -type f "$@"
}

case $1 in
  begin)
    # JaCoCo adds to its data, which would then hold the lines of other tests and of other code.
    own_files -path '*/jacoco*.exec' -exec rm -f {} + 2>/dev/null
    touch $marker
    ;;
  list)
    own_files -newer $marker -size -200000k \( -name '*.info' -o -name '*.lcov' -o -name 'lcov*.dat' \
      -o -ipath '*cover*.xml' -o -ipath '*cobertura*.xml' -o -ipath '*jacoco*.xml' \) -print0 2>/dev/null
    exit 0
    ;;
esac
