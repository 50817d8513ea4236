"""A pytest plugin that tells benchside_lines which test is running."""

import benchside_lines
import pytest


@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests(early_config, args):
    # A thread has one tracer, and pytest-cov is about to install its own.
    if hasattr(early_config.known_args_namespace, "no_cov"):
        early_config.known_args_namespace.cov_source = []
    yield


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_protocol(item):
    with benchside_lines.running(item.nodeid):
        yield
