#!/bin/sh
# The first process of a private engine's namespaces. It ends when its input closes, which also
# happens if the caller is killed; the kernel then removes every process and mount inside.
set -eu

# Ctrl+C reaches the whole process group, and the engine should get the time to stop in order.
trap '' INT TERM HUP

# Until /proc is replaced, it shows the id that this process has outside.
read -r outer_pid _ </proc/self/stat
mount -t proc proc /proc

# Engines keep sockets and locks at fixed paths in these two.
mount -t tmpfs tmpfs /run
mount -t tmpfs tmpfs /dev/shm
ip link set lo up

echo "$outer_pid"
# A shell reaps orphans while it waits for a child.
cat >/dev/null
