import json
import subprocess
import sys

import pytest

from vqa.errors import InputError
from vqa.eval.systems import make_system


def test_settings_survive_windows_paths_and_commas():
    system = make_system(r"hybrid:adapter=C:\My runs\lr=1%2Cb:device=cuda:0:name=mine")
    assert (system.name, system.adapter, system.device) == ("mine", r"C:\My runs\lr=1,b", "cuda:0")


def test_each_variant_has_its_own_name():
    assert make_system(" vlm:frames=16").name == "vlm:frames=16"
    assert make_system("no-motion").adapter == "no-motion"


@pytest.mark.parametrize("start", ["", "endpoint:url="])
def test_a_url_names_an_endpoint_and_its_secrets_are_not_recorded(start):
    system = make_system(f"{start}http://me:hush@localhost:8000/v1?key=hush:model=llava:7b:frames=4")
    described = system.describe()
    assert (described["url"], described["model"], described["frames"]) == (
        "http://localhost:8000/v1",
        "llava:7b",
        4,
    )
    assert "hush" not in json.dumps(described) + system.name + repr(system)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("hybird", "choose from hybrid, no-motion, vlm, captions, blind, changes, endpoint"),
        ("", "unknown system"),
        ("vlm:frame=3", "no setting 'frame'; it has .*frames"),
        ("vlm:frames=0", "frames: Input should be greater"),
        ("vlm:fps=nan", "fps"),
        ("vlm:frames=1:frames=2", "set twice"),
        ("vlm:16", "setting=value"),
        ("hybrid:adapter=", "adapter"),
        ("endpoint:model=a", "url: Field required"),
        ("http://localhost:8000/v1", "model: Field required"),
        ("http://localhost:8000/v1:model=a:key_env=sk-hush", "key_env"),
        ("no_such_module:make", "No module named"),
        ("json:nothing", "nothing"),
        ("builtins:dict", "lacks name, describe, open"),
    ],
)
def test_a_bad_spec_gets_one_line(spec, message):
    with pytest.raises(InputError, match=message) as caught:
        make_system(spec)
    assert "\n" not in str(caught.value)
    assert "hush" not in str(caught.value)


def test_a_factory_is_found_in_the_working_folder(tmp_path, monkeypatch):
    (tmp_path / "my_system.py").write_text(
        "from types import SimpleNamespace\n"
        "def make(depth): return SimpleNamespace(name='mine', describe=lambda: {'depth': depth}, open=None)\n"
    )
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    system = make_system("my_system:make:depth=3:name=deep")
    assert (system.name, system.describe()) == ("deep", {"depth": "3"})


def test_making_systems_imports_no_torch():
    code = (
        "import sys; from vqa.eval.systems import make_system\n"
        "for name in 'hybrid', 'no-motion', 'vlm', 'captions', 'blind', 'changes': make_system(name)\n"
        "sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
