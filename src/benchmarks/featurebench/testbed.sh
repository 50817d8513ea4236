#!/bin/bash
# The harness's steps on /testbed. The first argument names one.
set -e
cd /testbed

# Names that start with a dot are neither removed nor copied, as in the harness.
restore() {
  rm -rf /testbed/*
  cp -r /root/my_repo/* /testbed/
}

start_empty() {
  find . -mindepth 1 -maxdepth 1 -exec rm -rf -- {} +
  echo 'put all codes in this folder' >README.md
}

# A folder is left in place, as the harness leaves it.
remove_files() {
  rm -f -- "$@" || true
}

remove_mlflow_copies() {
  rm -rf libs/skinny/mlflow libs/tracing/mlflow
}

commit() {
  rm -rf .git
  git init --quiet
  git config user.email fb@bench.com
  git config user.name FeatureBench
  git add -A
  git -c gc.auto=0 commit --quiet --allow-empty -m 'Initial commit for FeatureBench evaluation'
}

"$@"
