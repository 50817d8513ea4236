#!/bin/sh
set -eu
printf '%s:%s' "$(id -u)" "$(id -g)"
