"""Storage servers on loopback. Import a fixture to use it: `from tests.servers import bucket`."""

import os
import sys

import pytest

from benchmarks.servers import HOST, emulated_bucket, fake_gcs_bucket, free_port, serving


@pytest.fixture
def bucket():
    """On gcp-storage-emulator, which comes with the test extra."""
    with emulated_bucket() as made:
        yield made


@pytest.fixture
def strict_bucket():
    """On fake-gcs-server, which is faster and honours preconditions. For heavy tests."""
    with fake_gcs_bucket() as made:
        yield made


@pytest.fixture
def s3_bucket(monkeypatch):
    """A boto3 Bucket named "archive", on moto. For heavy tests."""
    import boto3

    port = free_port()
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://{HOST}:{port}")
    monkeypatch.setenv("AWS_DEFAULT_REGION", "us-east-1")
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "testing")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "testing")
    with serving([sys.executable, "-m", "moto.server", "-H", HOST, "-p", str(port)], port):
        yield boto3.Session().resource("s3").create_bucket(Bucket="archive")
