"""Starts measuring in every Python process of a run, and then gives way to the task's own sitecustomize."""

import os
import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec

import benchside_lines

benchside_lines.start()

here = os.path.dirname(__file__)
spec = PathFinder.find_spec("sitecustomize", [path for path in sys.path if path != here])
if spec and spec.loader:
    sys.modules["sitecustomize"] = module_from_spec(spec)
    spec.loader.exec_module(sys.modules["sitecustomize"])
