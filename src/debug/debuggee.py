"""Runs a test runner in this process, under debugpy, and stops where a test fails.

Usage: debuggee.py DEBUGPY_FOLDER PORT FRAMEWORK [-m] TARGET [ARGUMENT...]

It must run on Python 3.5, and import nothing of the project before the runner does.
"""

# ruff: noqa: T100

import os
import runpy
import shutil
import sys
import threading


def connect(folder, port):
    sys.path[0] = folder
    import debugpy

    debugpy.configure(subProcess=False)
    debugpy.connect(("127.0.0.1", port))
    debugpy.wait_for_client()


def debugger():
    return sys.modules["pydevd"].get_global_debugger()


def fork(plain_fork=os.fork):
    """A child that stopped at a breakpoint would wait for good, since no one is connected to it."""
    pid = plain_fork()
    if pid == 0:
        debugger().pydb_disposed = True
    return pid


def stop_at(failure):
    """Shows what a runner has caught as an uncaught exception, if the user stops at those."""
    pydb = debugger()
    if hasattr(pydb, "trigger_exception_handler"):
        pydb.trigger_exception_handler(failure)
        return
    thread = threading.current_thread()
    state = pydb.set_additional_thread_info(thread)
    state.is_tracing += 1
    try:
        pydb.stop_on_unhandled_exception(pydb, thread, state, failure)
    finally:
        state.is_tracing -= 1


def stop_in(reporter, *names):
    """The last argument of each of these methods is a failure, or None."""

    def stopping(report):
        def method(self, *args, **named):
            if args and isinstance(args[-1], tuple):
                stop_at(args[-1])
            return report(self, *args, **named)

        return method

    for name in names:
        setattr(reporter, name, stopping(getattr(reporter, name)))


def watch_unittest():
    from unittest import TestResult

    stop_in(TestResult, "addError", "addFailure", "addSubTest")


class SympyWatcher:
    """Adjusts SymPy's runner as it is imported, since bin/test first sets variables that SymPy reads."""

    def find_spec(self, name, path, target=None):
        if name not in ("sympy.testing.runtests", "sympy.utilities.runtests"):
            return None
        from importlib.machinery import PathFinder

        spec = PathFinder.find_spec(name, path)
        if spec:
            load = spec.loader.exec_module
            spec.loader.exec_module = lambda module: (load(module), self.adjust(module))
        return spec

    def adjust(self, module):
        if not hasattr(module, "PyTestReporter"):
            return
        # So told that there can be no subprocess, it runs the tests in this one.
        module.run_in_subprocess_with_hash_randomization = lambda *args, **named: False
        stop_in(module.PyTestReporter, "test_fail", "test_exception", "import_error")


def run_pytest(args):
    import pytest

    class Plugin:
        @pytest.hookimpl(hookwrapper=True)
        def pytest_load_initial_conftests(self, early_config, args):
            if hasattr(early_config.known_args_namespace, "no_cov"):
                early_config.known_args_namespace.no_cov = True
                args.append("--no-cov")
            yield

        @pytest.hookimpl(hookwrapper=True)
        def pytest_cmdline_main(self, config):
            in_process = {"numprocesses": 0, "dist": "no", "distload": False, "tx": [], "forked": False}
            for name, value in in_process.items():
                if hasattr(config.option, name):
                    setattr(config.option, name, value)
            yield

        def pytest_sessionstart(self, session):
            # By now it has declared its options and its marker, which the project may use.
            plugins = session.config.pluginmanager
            if plugins.has_plugin("timeout"):
                plugins.unregister(name="timeout")

        def pytest_exception_interact(self, call):
            error = call.excinfo.value
            if type(error).__name__ == "CollectError" and error.__context__:
                error = error.__context__
            stop_at((type(error), error, error.__traceback__))

    return pytest.main(args, plugins=[Plugin()])


def run(framework, target, is_module):
    script = os.path.realpath(shutil.which(target) or target)
    sys.path[0] = os.getcwd() if is_module else os.path.dirname(script)
    if framework == "pytest":
        sys.exit(run_pytest(sys.argv[1:]))
    if framework == "sympy":
        sys.meta_path.insert(0, SympyWatcher())
    else:
        watch_unittest()
    if is_module:
        runpy.run_module(target, run_name="__main__", alter_sys=True)
    else:
        runpy.run_path(script, run_name="__main__")


def main():
    folder, port, framework = sys.argv[1:4]
    is_module = sys.argv[4] == "-m"
    del sys.argv[: 5 if is_module else 4]
    connect(folder, int(port))
    os.fork = fork
    try:
        run(framework, sys.argv[0], is_module)
    except SystemExit:
        # A runner's exit status is no failure to stop at.
        debugger().break_on_uncaught_exceptions = {}
        raise


main()
