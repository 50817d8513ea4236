#!/bin/sh
# Exports the variables that the task takes from the host. Each is a file, so that no value is ever shell text.
for benchside_file in /opt/.benchside-variables/*; do
  [ -f "$benchside_file" ] && export "${benchside_file##*/}=$(cat "$benchside_file")"
done
unset benchside_file
