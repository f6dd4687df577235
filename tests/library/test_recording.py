"""Clock time from names and metadata."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

import av
import pytest
from hypothesis import given
from hypothesis import strategies as st

import vqa
from vqa.library.recording import NamePattern, from_metadata

PATTERN = "%Y%m%d_%H%M%S"
QUERY = "a square slides left"


def tagged(source, path, **tags):
    with av.open(source) as old, av.open(path, "w", options={"movflags": "use_metadata_tags"}) as new:
        new.metadata.update(tags)
        stream = new.add_stream_from_template(old.streams.video[0])
        for packet in old.demux():
            if packet.size:
                packet.stream = stream
                new.mux(packet)
    return path


@given(
    st.datetimes(datetime(1990, 1, 1), datetime(2060, 1, 1)),
    st.sampled_from([PATTERN, "%Y-%m-%d at %I.%M.%S %p", "%Y/%m/%d/(%H%M%S)", "%d%b%y+%H-%M-%S"]),
)
def test_a_time_written_with_a_pattern_is_read_back(time, pattern):
    time = time.replace(microsecond=0, fold=0)
    recorded = NamePattern(pattern).read(Path(f"cam 2/ch01_{time.strftime(pattern)}_0007.mp4"))
    assert (recorded.time, recorded.source) == (time.astimezone(), "file name")


@pytest.mark.parametrize("pattern", ["%H%M", "%Y%m%d", "%Y%m%d_%Q", "%Y%m%d%H-%H", "yyyymmdd"])
def test_a_pattern_that_gives_no_time_is_refused(library, pattern):
    with pytest.raises(vqa.InputError, match="name pattern"):
        library.index(name_pattern=pattern)


def test_metadata_keeps_its_zone_and_an_unset_clock_is_no_time(folder, tmp_path):
    def read(**tags):
        return from_metadata(tagged(folder / "undated.mp4", tmp_path / "tagged.mov", **tags))

    assert read(creation_time="2025-03-01T17:00:00Z").time == datetime(2025, 3, 1, 17, tzinfo=UTC)
    apple = {"com.apple.quicktime.creationdate": "2025-03-01T18:00:00+0530"}
    assert str(read(creation_time="2026-01-01T00:00:00Z", **apple)) == "2025-03-01 18:00:00 +0530"
    assert read(creation_time="1970-01-01T00:00:00Z") is None


def test_hits_carry_their_time_and_a_period_filters_them(library, folder):
    tagged(folder / "undated.mp4", folder / "phone.mp4", creation_time="2024-06-01T12:00:00Z")
    library.index(name_pattern=PATTERN)
    hits = {hit.video.name: hit for hit in library.search(QUERY, 0).moments}
    door, phone = hits["door_20250301_180000.mp4"], hits["phone.mp4"]
    assert door.recorded.time == datetime(2025, 3, 1, 18).astimezone() + timedelta(seconds=door.start)
    assert (door.recorded.source, phone.recorded.source) == ("file name", "metadata")
    assert hits["undated.mp4"].recorded is None

    found = library.search(QUERY, 0, since="2025-03-01 18:00:02", until="2025-03-01")
    assert {hit.video for hit in found.moments} == {door.video}
    assert min(hit.start for hit in found.moments) >= 2
    assert [gap.video.name for gap in found.gaps] == ["broken.mp4", "undated.mp4"]
    assert library.search(QUERY, 0, since="2030-01-01").moments == []
    with pytest.raises(vqa.InputError, match="not a clock time"):
        library.search(QUERY, since="last week")
