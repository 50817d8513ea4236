#!/bin/sh
# Usage: furnish.sh [MOUNT_POINT...]
# Makes the folders that Harbor mounts, and hides what the image has at the task's own mount points.
set -eu

mkdir -p /logs/agent /logs/artifacts /logs/verifier
chmod 777 /logs/agent /logs/artifacts /logs/verifier

for path; do
  if [ -d "$path" ]; then
    find "$path/" -mindepth 1 -maxdepth 1 -exec rm -rf {} +
  fi
done
