"""Makes a failure of each skip that tests/expected_skips.cmake does not list for the build."""

import os
from collections.abc import Generator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import pytest
from build_folder import cached


def is_expected(reason: str, build: Path) -> bool:
    listing = build / "expected_skips.txt"
    if not listing.exists():  # Some tests need no build.
        return True
    set_up = [cached("SAMEBROT_PRESET", build), *os.environ.get("SAMEBROT_SET_UP", "").split()]
    for row in listing.read_text(encoding="utf-8").splitlines():
        pattern, _, unless = row.partition("\t")
        is_promised = any(fnmatchcase(name, each) for name in set_up for each in unless.split())
        if fnmatchcase(reason, pattern) and not is_promised:
            return True
    return False


def fail_if_unexpected(
    report: pytest.TestReport | pytest.CollectReport, config: pytest.Config
) -> None:
    if not report.skipped or not isinstance(report.longrepr, tuple):
        return
    reason = report.longrepr[2].removeprefix("Skipped: ")
    if not is_expected(reason, config.invocation_params.dir / config.getoption("build")):
        report.outcome = "failed"
        report.longrepr = f"This skip is not in tests/expected_skips.cmake: {reason}"


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, Any, None]:
    fail_if_unexpected((yield).get_result(), item.config)


@pytest.hookimpl(hookwrapper=True)
def pytest_make_collect_report(collector: pytest.Collector) -> Generator[None, Any, None]:
    fail_if_unexpected((yield).get_result(), collector.config)
