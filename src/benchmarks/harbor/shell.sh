#!/bin/sh
# Usage: shell.sh COMMAND
# Harbor gives a task's commands to Bash. An image without it gets the shell that it has.
exec "$(command -v bash || echo sh)" -c "$1"
