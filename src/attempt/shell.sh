#!/bin/sh
# The one way into the task's environment, so that the terminal and commands find the same tools.
#   terminal     starts the user's shell
#   capture      saves that shell's variables, and prints the user's uid:gid
#   run CMD...   runs a command with the saved variables, without the cost of start-up files
home=/opt/.benchside
saved=$home/state/variables
shell=$(command -v bash || echo sh)

interactive() {
  case $shell in
    *bash) exec "$shell" --rcfile $home/profile.sh -i "$@" ;;
    *) ENV=$home/profile.sh exec "$shell" -i "$@" ;;
  esac
}

case $1 in
  terminal) interactive ;;
  capture)
    (interactive -c "unset PWD OLDPWD SHLVL PS1 ENV BENCHSIDE_EXEC; export -p >$saved") </dev/null >&2
    [ -s $saved ] && echo "$(id -u):$(id -g)"
    ;;
  run)
    shift
    exec "$shell" -c ". $saved"'; exec "$@"' benchside "$@"
    ;;
esac
