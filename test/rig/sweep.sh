#!/bin/sh
# Removes a stopped engine's folder, and the empty control groups of its containers, which no
# namespace takes with it.
set -eu
folder=$1

for container in "$folder"/data/containers/* "$folder"/data/overlay-containers/*; do
  [ -d "$container" ] || continue
  # Other engines' groups may vanish during the walk.
  find /sys/fs/cgroup -depth -type d -name "*${container##*/}" -delete 2>/dev/null || true
done
rm -rf "$folder"
