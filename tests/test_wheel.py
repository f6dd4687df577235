import os
import subprocess
import sys
import zipfile
from pathlib import Path


def test_the_built_wheel_works_away_from_the_checkout(demo_clip, tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path]
    subprocess.run(build, cwd=Path(__file__).parents[1], check=True, capture_output=True)
    (wheel,) = tmp_path.glob("*.whl")
    zipfile.ZipFile(wheel).extractall(tmp_path / "site")
    script = "import sys, vqa, vqa.training; print(vqa.__file__); print(vqa.open(sys.argv[1]).caption(1, 5))"
    env = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    where, caption = subprocess.check_output(
        [sys.executable, "-c", script, demo_clip], cwd=tmp_path, env=env, text=True
    ).splitlines()
    assert Path(where).is_relative_to(tmp_path) and "car" in caption
