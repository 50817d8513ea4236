#!/bin/sh
# Read by the work container's interactive shell: the image's own start-up files, then the task's activation.
# shellcheck disable=SC1090,SC1091 # These files exist only in the container.
benchside_path=$PATH
benchside_folder=$PWD
[ -r /etc/profile ] && . /etc/profile

# /etc/profile resets PATH, which would hide the tools that the image put there with ENV.
benchside_lost=
benchside_rest=$benchside_path:
while [ -n "$benchside_rest" ]; do
  case :$PATH: in
    *":${benchside_rest%%:*}:"*) ;;
    *) benchside_lost=$benchside_lost${benchside_rest%%:*}: ;;
  esac
  benchside_rest=${benchside_rest#*:}
done
export PATH="$benchside_lost$PATH"

[ -n "${BASH_VERSION-}" ] && [ -r ~/.bashrc ] && . ~/.bashrc
. /opt/.benchside/activate.sh
cd "$benchside_folder" || true
unset benchside_path benchside_folder benchside_lost benchside_rest
