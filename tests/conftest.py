import os

# Cloud clients read these when imported; without them they probe the metadata address.
os.environ["NO_GCE_CHECK"] = "true"
os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
os.environ["STORAGE_EMULATOR_HOST"] = "http://127.0.0.1:9"
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--all-installed",
        action="store_true",
        help='fail a test that skips with "not installed"; other skips stay skips',
    )


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(item):
    report = yield
    is_skip = report.skipped and not hasattr(report, "wasxfail")
    if is_skip and item.config.getoption("--all-installed"):
        *_, reason = report.longrepr
        if "not installed" in reason:
            report.outcome, report.longrepr = "failed", reason
    return report


@pytest.fixture(scope="session")
def real_data():
    """The folder of real recordings, corpora and format samples."""
    folder = os.environ.get("PROSUM_TEST_DATA")
    if not folder:
        pytest.skip("needs real recordings and corpora: set PROSUM_TEST_DATA to their folder")
    return Path(folder).resolve()
