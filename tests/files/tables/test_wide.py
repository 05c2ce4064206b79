import numpy as np
import pytest

import prviz
from prviz.core.basics.checks import PrvizError
from prviz.files.tables import Recipe, extract_like, load_files, read_tables

PIXELS = np.random.default_rng(0).integers(0, 256, size=(24, 10_304))


@pytest.mark.parametrize("choices", [{"features": "all"}, {"keep_others": True}])
def test_a_face_set_is_held_whole(tmp_path, choices):
    np.save(path := tmp_path / "faces.npy", np.c_[PIXELS, np.arange(24) // 6])
    reading = read_tables([path], Recipe(transpose=False, **choices))
    assert np.array_equal(reading.samples.points, PIXELS)
    assert reading.samples.counts.tolist() == [6, 6, 6, 6]
    assert extract_like(load_files([path]), reading.layout).samples == reading.samples


@pytest.mark.parametrize(("count", "cause"), [(20_001, "20,001 features"), (30_000, "30,000 columns")])
def test_past_the_limit_of_features(tmp_path, count, cause):
    np.save(path := tmp_path / "wide.npy", np.full((4, count), 0.5))
    with pytest.raises(PrvizError, match=f"{cause} are past the limit.* 20,000"):
        prviz.read_samples(path, features="all", transpose=False)
