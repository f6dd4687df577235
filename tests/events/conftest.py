from types import SimpleNamespace

import pytest

import vqa
from tests.drills import FPS, drill, events_of
from vqa.labels import LabelledVideo, write_labels
from vqa.media.write import write_video

SHOWN = [(15, "hop"), (70, "jab"), (85, "jab"), (130, "hop"), (190, "hop"), (260, "jab"), (269, "jab")]
NO_EVENT = [(300, "slide")]
UNREVIEWED = [(390, "hop"), (435, "jab")]
UNSEEN = [(21, "hop"), (90, "jab"), (99, "jab"), (150, "hop")]


@pytest.fixture(scope="package")
def lesson(tmp_path_factory):
    """Events taught, with the real encoder, from the reviewed part of one video, and another video."""
    folder = tmp_path_factory.mktemp("lesson")
    shown, unseen, labels, file = (folder / name for name in ("a.mp4", "b.mp4", "a.jsonl", "drill.events"))
    write_video(shown, drill(460, SHOWN + NO_EVENT + UNREVIEWED), FPS)
    write_video(unseen, drill(200, UNSEEN, home=(64, 68), seed=1), FPS)
    write_labels([LabelledVideo(shown, reviewed=[vqa.Span(0, 12.5)], events=events_of(SHOWN))], labels)
    taught = vqa.teach(labels, file)
    return SimpleNamespace(
        taught=taught, file=file, labels=labels, shown=shown, video=unseen, truth=events_of(UNSEEN)
    )
