"""On a cluster of this machine alone, which listens on loopback only."""

import ipaddress
import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

import vqa
from vqa.eval import evaluate

QUERY = "a square slides left"
# Even with usage statistics and the dashboard off, Ray's API server asks the clouds' metadata addresses
# where it is. Tasks do not need that server, so it is not started.
_START = """
import sys, unittest.mock, ray
with unittest.mock.patch("ray._private.node.Node.start_api_server"):
    context = ray.init("local", num_cpus=2, include_dashboard=False, object_store_memory=100_000_000)
print("address", context.address_info["gcs_address"], flush=True)
sys.stdin.read()
"""


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """Its workers have a cache of their own, as other machines would."""
    with pytest.MonkeyPatch.context() as patch:
        # Without the first, Ray swaps loopback for the machine's network address.
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        pytest.importorskip("ray")
        patch.setattr("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False)
        own = {"VQA_CACHE_DIR": str(tmp_path_factory.mktemp("workers"))}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([sys.executable, "-c", _START], env=os.environ | own, **pipes) as head:
            address = next((line.split()[1] for line in head.stdout if line.startswith("address")), None)
            assert address, "Ray did not start: on an overloaded machine its agents miss their deadline"
            yield address, psutil.Process(head.pid), Path(own["VQA_CACHE_DIR"])


def listening(head):
    sockets = [one for process in (head, *head.children(recursive=True)) for one in process.net_connections()]
    hosts = {ipaddress.ip_address(one.laddr.ip) for one in sockets if one.status == psutil.CONN_LISTEN}
    return {getattr(host, "ipv4_mapped", None) or host for host in hosts}


def test_an_index_is_the_same_as_a_local_one_though_a_worker_is_killed(library, cluster):
    address, head, their_cache = cluster
    local, expected = library.index(), library.search(QUERY, 0)
    library.forget()
    killed = []

    def kill_a_worker(progress):
        if (progress.stage, progress.done) == ("Indexing", 1):
            assert listening(head) and all(host.is_loopback for host in listening(head))
            killed.extend(
                child for child in head.children(recursive=True) if "ray::_run" in child.cmdline()[0]
            )
            for worker in killed:
                worker.kill()

    with vqa.on_progress(kill_a_worker):
        assert library.index(ray=address) == local
    assert killed and list(their_cache.rglob("*.vqa-features"))
    steps = []
    with vqa.on_progress(steps.append):
        assert library.search(QUERY, 0) == expected
    assert not [step for step in steps if step.stage.startswith("Encoding")]


def test_an_evaluation_is_the_same_as_a_local_one(tiny, cluster, tmp_path):
    def predictions(output, **options):
        results = evaluate(tiny.labels, "changes", output=output, tasks="grounding", **options)
        (file,) = output.glob("predictions/*")
        rows = [json.loads(line) | {"seconds": 0} for line in file.read_text().splitlines()[1:]]
        return results.sets, sorted(rows, key=str)

    assert predictions(tmp_path / "ray", ray=cluster[0]) == predictions(tmp_path / "local")


def test_an_address_with_no_cluster_is_refused(library):
    pytest.importorskip("ray")
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        for address in (f"127.0.0.1:{unused.getsockname()[1]}", "local"):
            with pytest.raises(vqa.InputError, match="cannot join"):
                library.index(ray=address)
