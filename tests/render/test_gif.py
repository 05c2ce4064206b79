"""A GIF with a clear background."""

import numpy as np
import pytest
from PIL import Image, ImageSequence

from prviz.cli.main import main


@pytest.mark.parametrize("style", ["screen", "exam"])
def test_each_clear_frame_is_the_opaque_one_without_its_paper(tmp_path, style):
    (tmp_path / "a.csv").write_text("0,0\n0,1\n9,0\n9,1\n9,2.5\n")

    def frames(*flags):
        path = tmp_path / "a.gif"
        options = [str(tmp_path / "a.csv"), "-k", "2", "--style", style, "--size", "480x360", *flags]
        assert main(["cluster", *options, "-o", str(path)]) == 0
        with Image.open(path) as gif:
            return np.array([frame.convert("RGBA") for frame in ImageSequence.Iterator(gif)]).astype(int)

    clear, opaque = frames("--transparent"), frames()
    assert len(clear) > 1
    assert (opaque[..., 3] == 255).all()
    assert (clear[:, 0, 0, 3] == 0).all()
    # Ink that an earlier frame left behind would differ by over 200. Smoothed edges differ a little.
    on_paper = np.where(clear[..., 3:] == 0, 255, clear[..., :3])
    assert np.abs(on_paper - opaque[..., :3]).max() < 100
