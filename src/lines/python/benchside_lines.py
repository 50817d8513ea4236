"""Measures one process with a private copy of coverage.py, and names each test's lines. It runs on Python 3.5."""

import atexit
import contextlib
import functools
import json
import os
import sys
import threading
import traceback
from importlib.machinery import PathFinder

# The running test. A subprocess inherits it, and its lines count for that test.
TEST = "BENCHSIDE_RUNNING_TEST"
SYMPY_RUNNERS = ("sympy.testing.runtests", "sympy.utilities.runtests")
QUIET = ["no-data-collected", "no-ctracer", "trace-changed", "already-imported"]

with open(os.path.join(os.path.dirname(__file__), "order.json"), encoding="utf-8") as file:
    order = json.load(file)
measuring = None
tracer = None
current = os.environ.get(TEST, "")


def start():
    """Never raises or prints, since a test may be reading this process's output."""
    global measuring, tracer
    try:
        measuring = start_coverage()
    except Exception:  # noqa: BLE001
        note("failure", traceback.format_exc())
        return
    tracer = sys.gettrace()
    note("started", "")
    atexit.register(save)
    # Forked workers end this way, which skips atexit.
    os._exit = after(save, os._exit)
    if order["runner"] == "unittest":
        watch_unittest()
    elif order["runner"] == "sympy":
        sys.meta_path.insert(0, SympyWatcher())


def start_coverage():
    with private_coverage() as coverage:
        data_file = os.path.join(order["data"], "lines")
        started = coverage.Coverage(data_file, data_suffix=True, config_file=False, include=order["include"])
        started.set_option("run:disable_warnings", QUIET)
        started.start()
        started.switch_context(current)
        return started


@contextlib.contextmanager
def private_coverage():
    """Afterwards `import coverage` finds the task's own, or none, as it always did."""

    def take_modules():
        names = [name for name in sys.modules if name.split(".")[0] == "coverage"]
        return {name: sys.modules.pop(name) for name in names}

    modules = take_modules()
    variables = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("COVERAGE_")}
    # The default from Python 3.14 reports a line only for the first test that runs it.
    os.environ["COVERAGE_CORE"] = "ctrace"
    sys.path.insert(0, order["tool"])
    try:
        yield __import__("coverage")
    finally:
        sys.path.remove(order["tool"])
        del os.environ["COVERAGE_CORE"]
        os.environ.update(variables)
        take_modules()
        sys.modules.update(modules)


def save():
    try:
        measuring.save()
    except Exception:  # noqa: BLE001
        note("failure", traceback.format_exc())


def note(name, text):
    with contextlib.suppress(OSError), open(os.path.join(order["data"], name), "w", encoding="utf-8") as file:
        file.write(text)


def switch(*names):
    """Files the lines from here on under a test's id and alias, or under no test."""
    global current
    if not measuring:
        return
    if threading.current_thread() is threading.main_thread() and sys.gettrace() is not tracer:
        note("displaced", "")
        sys.settrace(tracer)
    current = os.environ[TEST] = json.dumps(names) if names else ""
    measuring.switch_context(current)


@contextlib.contextmanager
def running(*names):
    """A test that another test runs is part of that one."""
    if current:
        yield
        return
    switch(*names)
    try:
        yield
    finally:
        switch()


def after(step, function):
    @functools.wraps(function)
    def both(*args, **kwargs):
        step()
        return function(*args, **kwargs)

    return both


def watch_unittest():
    import unittest

    call = unittest.TestCase.__call__

    def watched(test, *args, **kwargs):
        # As the runner prints them.
        with running(str(test), test.shortDescription()):
            return call(test, *args, **kwargs)

    unittest.TestCase.__call__ = watched


class SympyWatcher:
    """Waits for SymPy's runner to be imported, and then listens to its reporter."""

    def find_spec(self, name, path=None, target=None):
        spec = PathFinder.find_spec(name, path) if name in SYMPY_RUNNERS and not current else None
        if spec:
            execute = spec.loader.exec_module

            def execute_and_watch(module):
                execute(module)
                # One of the two may only import the other.
                reporter = getattr(module, "PyTestReporter", None)
                if reporter and reporter.__module__ == name:
                    watch_sympy(reporter)

            spec.loader.exec_module = execute_and_watch
        return spec


def watch_sympy(reporter):
    enter = reporter.entering_test

    def entering_test(self, function):
        switch(function.__name__)
        return enter(self, function)

    reporter.entering_test = entering_test
    reporter.leaving_filename = after(switch, reporter.leaving_filename)
