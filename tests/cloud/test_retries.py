import os
from urllib.parse import urlsplit

import pytest

from benchmarks.servers import Proxy
from prosum.transforms import storage
from prosum.transforms.core.errors import StorageError


@pytest.mark.parametrize("fault", [429, 503, "drop", "lose", "cut"])
def test_every_kind_of_request_is_retried(bucket, fault):
    def after_a_fault(operation, *arguments):
        faults = [fault]
        bucket.proxy.fault = lambda request: faults.pop() if faults else None
        result = operation(*arguments)
        assert not faults
        return result

    path = f"{bucket.url}/folder/file"
    assert after_a_fault(storage.stat, path) is None
    assert after_a_fault(storage.read_if_present, path) is None
    file = after_a_fault(storage.write_bytes, path, b"0123456789")
    assert after_a_fault(storage.list_files, f"{bucket.url}/folder") == [file]
    assert after_a_fault(storage.read_bytes, path) == b"0123456789"
    assert after_a_fault(storage.read_range, file, 2, 6) == b"234567"
    after_a_fault(storage.delete, path)
    assert not bucket.names()


@pytest.mark.heavy
def test_s3_asks_again_for_a_body_that_breaks_off_and_sends_only_md5(s3_bucket, monkeypatch):
    from prosum.transforms.storage import s3

    monkeypatch.setattr(s3, "_PAUSES", [0, 0])
    monkeypatch.setattr(s3, "_connect", s3._connect.__wrapped__)
    with Proxy(urlsplit(os.environ["AWS_ENDPOINT_URL"]).port) as proxy:
        monkeypatch.setenv("AWS_ENDPOINT_URL", proxy.url)
        file = storage.write_bytes("s3://archive/file", b"0123456789")
        faults = [None, "cut", None, "cut", "cut"]
        proxy.fault = lambda request: faults.pop() if faults else "cut"
        assert storage.read_bytes(file.path) == b"0123456789"
        assert storage.read_range(file, 2, 6) == b"234567"
        with pytest.raises(StorageError, match="cannot read s3://archive/file"):
            storage.read_bytes(file.path)
    assert len(proxy.requests) == 1 + 3 + 2 + 3
    assert proxy.requests[0].headers["Content-MD5"] == "eB5eJF1ptWaXm4bijSPyxw=="
    assert not [name for each in proxy.requests for name in each.headers if "checksum" in name]
