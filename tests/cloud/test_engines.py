"""One graph, the same scores: on a disk or in a bucket, in threads, processes or another engine."""

import gzip
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest

from benchmarks.servers import HOST, emulated_bucket, engine, fake_gcs_bucket, free_port, serving
from tests.builders import prosum
from tests.cloud import archives
from tests.cloud.private_network import in_private_network

DOCKERFILE = Path(__file__).parents[2] / "deploy" / "Dockerfile"


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    scores = archives.local_scores(archives.mixed_archive(), tmp_path_factory.mktemp("local"))
    assert sorted(scores) == ["both", "team/réunion [1]", "words"]
    assert all(len(set(table["score"])) > 1 for table in scores.values())
    return scores


def run_on(bucket, *options):
    archives.upload(bucket, archives.mixed_archive())
    finished = archives.summarize(bucket, *options)
    assert finished.returncode == 1 and "broken.mp3" in finished.stderr, finished.stderr
    metrics = archives.last_metrics(bucket)
    assert (metrics["status"], metrics["counts"]["summarized"]) == ("finished", 3), finished.stderr
    assert [failure["id"] for failure in metrics["failures"]] == ["broken"]
    assert b"words/report.html" in bucket.get("out/index.html")
    return archives.scores(archives.download(bucket))


def with_worker_processes():
    with emulated_bucket() as bucket:
        return run_on(bucket, "--direct_running_mode=multi_processing", "--direct_num_workers=2")


@contextmanager
def cluster(folder):
    """As on Flink: a job service, and a pool of workers that it hands work to."""
    job_port, pool_port = free_port(), free_port()
    prism = [engine("prism"), f"-job_port={job_port}", "-serve_http=false"]
    # The workers start as in our image: by Beam's entry point, with the image's variables.
    variables = re.search(r"^ENV (.*)", DOCKERFILE.read_text(), re.MULTILINE)[1]
    os.environ.update(variable.split("=") for variable in variables.split())
    os.environ["PATH"] = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    os.chdir(folder)
    pool = [sys.executable, "-m", "apache_beam.runners.worker.worker_pool_main"]
    pool += [f"--service_port={pool_port}", f"--container_executable={engine('container')}"]
    options = [
        "--runner=PortableRunner",
        f"--job_endpoint={HOST}:{job_port}",
        "--environment_type=EXTERNAL",
        f"--environment_config={HOST}:{pool_port}",
        "--sdk_location=container",
    ]
    with (
        fake_gcs_bucket() as bucket,
        serving(prism, job_port),
        serving(pool, pool_port) as workers,
    ):
        yield bucket, options, psutil.Process(workers.pid)


def on_prism(folder):
    with cluster(folder) as (bucket, options, _):
        return run_on(bucket, *options)


def recognized_on_prism(folder, options):
    os.environ |= {"HF_HOME": str(folder / "models"), "HF_HUB_OFFLINE": "1"}
    with cluster(folder) as (bucket, beam_options, _):
        archives.upload(bucket, {"talk.wav": archives.speech(0, 60)})
        finished = archives.summarize(bucket, *options, *beam_options)
        assert finished.returncode == 0, finished.stderr
        return archives.scores(archives.download(bucket))["talk"]


def on_prism_with_a_worker_killed(folder):
    with cluster(folder) as (bucket, options, pool):
        killed = []

        def kill_at_the_first_write(request):
            if request.target.startswith("out/meetings/") and not killed:
                killed.extend(p for p in pool.children(True) if "python" in p.name())
                for process in killed:
                    process.kill()

        bucket.proxy.fault = kill_at_the_first_write
        archives.upload(bucket, archives.mixed_archive())
        hit = archives.summarize(bucket, *options)
        assert killed and hit.returncode == 1, hit.stderr
        assert archives.last_metrics(bucket)["status"] != "running", hit.stderr
        archives.summarize(bucket, *options)
        return archives.scores(archives.download(bucket))


def test_a_bucket_gives_the_scores_of_a_disk(bucket, expected):
    assert run_on(bucket) == expected


def test_worker_processes_give_the_same_scores(tmp_path, expected):
    assert in_private_network(with_worker_processes, tmp_path) == expected


@pytest.mark.heavy
def test_prism_gives_the_same_scores(tmp_path, expected):
    assert in_private_network(on_prism, tmp_path, tmp_path) == expected


@pytest.mark.heavy
def test_workers_without_internet_recognize_with_the_models_of_the_image(tmp_path):
    options = ["--transcribe=all", "--asr-language=en", "--accurate-model=tiny"]
    fetch = [sys.executable, DOCKERFILE.with_name("fetch_models.py"), " ".join(options)]
    subprocess.run(fetch, env=os.environ | {"HF_HOME": str(tmp_path / "models")}, check=True)
    large = [file for file in (tmp_path / "models").rglob("*") if file.stat().st_size > 10e6]
    assert sorted(file.name for file in large) == ["model.bin", "moonshine.safetensors"]

    table = in_private_network(recognized_on_prism, tmp_path, tmp_path, options)

    assert len(" ".join(filter(None, table["text"])).split()) > 80
    assert len(set(table["speaker"])) > 1


@pytest.mark.heavy
def test_the_run_after_a_killed_worker_makes_the_archive_whole(tmp_path, expected):
    assert in_private_network(on_prism_with_a_worker_killed, tmp_path, tmp_path) == expected


@pytest.mark.heavy
def test_s3_gives_the_same_scores_and_redoes_nothing(s3_bucket, expected):
    for name, data in archives.mixed_archive().items():
        s3_bucket.put_object(Key=f"in/{name}", Body=data)

    def meeting_files():
        return list(s3_bucket.objects.filter(Prefix="out/meetings/"))

    first = prosum("summarize", "s3://archive/in", "--output", "s3://archive/out")
    assert first.returncode == 1 and "broken.mp3" in first.stderr, first.stderr
    stored = {o.key.removeprefix("out/meetings/"): o.get()["Body"].read() for o in meeting_files()}
    assert archives.scores(stored) == expected
    second = prosum("summarize", "s3://archive/in", "--output", "s3://archive/out")
    assert "0 to do, 3 up to date" in second.stderr


def compressed_archive():
    """As `gcloud storage cp --gzip-local-all` stores it."""
    files = {"words.csv": archives.table(0), "talk.wav": archives.speech(20, 30)}
    return {f"in/{name}": gzip.compress(data) for name, data in files.items()}


def check_compressed(finished):
    assert "1 meeting summarized, 1 failed" in finished.stdout
    assert "talk.wav: stored with Content-Encoding: gzip" in finished.stderr


@pytest.mark.heavy
def test_a_compressed_transcript_is_read_and_a_recording_is_named(strict_bucket):
    for name, data in compressed_archive().items():
        strict_bucket.put(name, data, "gzip")
    check_compressed(archives.summarize(strict_bucket))


@pytest.mark.heavy
def test_compressed_objects_on_s3(s3_bucket):
    for name, data in compressed_archive().items():
        s3_bucket.put_object(Key=name, Body=data, ContentEncoding="gzip")
    check_compressed(prosum("summarize", "s3://archive/in", "--output", "s3://archive/out"))


@pytest.mark.heavy
def test_the_explorer_links_to_the_provider_that_holds_the_recording(s3_bucket):
    s3_bucket.put_object(Key="in/a talk.wav", Body=archives.speech(20, 30))
    paths = ("s3://archive/in", "--output", "s3://archive/out")
    assert prosum("summarize", *paths, "--formats", "explorer").returncode == 0
    page = s3_bucket.Object("out/meetings/a talk/explorer.html").get()["Body"].read().decode()
    assert f'{os.environ["AWS_ENDPOINT_URL"]}/archive/in/a%20talk.wav"' in page
    refused = prosum("summarize", *paths, "--s3_endpoint_url=http://127.0.0.1:1")
    assert refused.returncode == 2 and "AWS_" in refused.stderr
