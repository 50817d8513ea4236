#!/bin/bash
# Prints the environment before and after the harness's login shell runs the activation in $1.
# Each variable ends in a NUL, and one more NUL comes between the two.
set -e
env -0
printf '\0'
exec bash -lc 'source ~/.bashrc && eval "$1" && env -0 >&3' bash "$1" 3>&1 >&2
