"""How long a Flex Template's launcher takes over a large bucket whose every request is delayed.

The inputs are a synthetic listing, in Google's pages of a thousand. The rest is on fake-gcs-server
(`source .ci/install-engines`). Every meeting is due, so the job that is built holds them all.
"""

import json
import os
import re
import sys
import time

from benchmarks.command import prosum
from benchmarks.servers import Request, fake_gcs_bucket

DELAY = 0.2  # seconds
PAGE = 1000


def page(first: int, objects: int) -> bytes:
    items = [
        {
            "name": f"in/team{n // 2000}/meeting {n // 2:06}.{('m4a', 'vtt')[n % 2]}",
            "size": 50_000 + n,
            "generation": n + 1,
            "updated": "2026-03-09T15:00:00.000Z",
        }
        for n in range(first, min(first + PAGE, objects))
    ]
    more = {"nextPageToken": str(first + PAGE)} if first + PAGE < objects else {}
    return json.dumps({"items": items, **more}).encode()


def main(objects: int) -> None:
    def answer(request: Request) -> bytes | None:
        time.sleep(DELAY)
        token = re.search(r"pageToken=(\d+)", request.path)
        is_listing = "/b/archive/o?" in request.path
        return page(int(token[1]) if token else 0, objects) if is_listing else None

    os.environ["NO_GCE_CHECK"] = "true"
    with fake_gcs_bucket() as bucket:
        bucket.proxy.fault = answer
        cost = prosum(
            *("summarize", "gs://archive/in", "--output", f"{bucket.url}/out"),
            *("--runner=DataflowRunner", "--project=acme", "--region=r", "--no_auth"),
            f"--temp_location={bucket.url}/temp",
            f"--template_location={bucket.url}/job",
            "--sdk_container_image=prosum",
        )
    requests = bucket.proxy.requests
    opened = sum("/archive/" in each.path and "alt=media" in each.path for each in requests)
    print(
        f"{objects:,} objects: {cost.wall:.0f} s, {cost.cpu:.0f} CPU s, "
        f"{cost.peak_megabytes:.0f} MB, {len(requests)} requests, {opened} inputs opened"
    )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100_000)
