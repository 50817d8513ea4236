#!/bin/sh
# Prints the folder to work in, for a task whose working directory is /. It may not exist yet.
for folder in /app /workspace /testbed /repo /src /code /project /usr/src/app; do
  [ -d $folder ] && exec echo $folder
done
echo /app
