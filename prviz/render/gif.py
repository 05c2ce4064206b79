"""Pictures as a GIF that loops."""

import io
from collections.abc import Callable, Iterator

import numpy as np
from PIL import Image
from PySide6.QtGui import QImage

from prviz.core.basics.progress import checkpoint

_SECONDS, _LAST_FRAME_MS = 10, 2000
_MOST_COLOURS = 255  # one more place in the palette stands for clear
_LEAST_OPACITY = 16  # of 255; the tint of a region has 41


def as_gif(count: int, draw: Callable[[int], QImage], transparent: bool) -> bytes:
    """`draw` makes a frame when it is needed, since all of them in full colour would take much memory."""

    def picture(index: int) -> Image.Image:
        image = draw(index).convertToFormat(QImage.Format.Format_RGBA8888)
        return Image.frombytes("RGBA", (image.width(), image.height()), bytes(image.constBits()))

    palette = _palette([_on_white(picture(index)) for index in {0, count // 2, count - 1}])
    colours = palette.getpalette() or []
    frames, clear = [], len(colours) // 3
    for index in range(count):
        checkpoint(index / count)
        drawn = picture(index)
        frame = _on_white(drawn).quantize(palette=palette, dither=Image.Dither.NONE)
        frame.putpalette([*colours, 255, 255, 255])
        frame.paste(clear, mask=Image.fromarray(np.array(drawn.getchannel("A")) < _LEAST_OPACITY))
        frames.append(frame)
    durations = [min(max(1000 * _SECONDS // count, 100), 700)] * (count - 1) + [_LAST_FRAME_MS]
    content = io.BytesIO()
    frames[0].save(
        content,
        "GIF",
        save_all=True,
        append_images=_cancellable(frames[1:]),
        duration=durations,
        loop=0,
        optimize=False,
        # Each frame is wiped before the next, which would otherwise show it through its clear parts.
        **({"transparency": clear, "disposal": 2} if transparent else {}),
    )
    return content.getvalue()


def _on_white(picture: Image.Image) -> Image.Image:
    """A GIF has no partly clear pixels, so tints and smoothed edges need paper behind them."""
    return Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")


def _cancellable(frames: list[Image.Image]) -> Iterator[Image.Image]:
    for frame in frames:
        checkpoint()
        yield frame


def _palette(pictures: list[Image.Image]) -> Image.Image:
    """The commonest colours that differ visibly. Averaging them would tint the paper and the regions."""
    counted = [pair for each in pictures for pair in each.getcolors(each.width * each.height) or ()]
    colours = np.array([colour for _, colour in sorted(counted, key=lambda pair: -pair[0])])
    chosen: list[int] = []
    while len(colours) and len(chosen) < 3 * _MOST_COLOURS:
        chosen += colours[0].tolist()
        colours = colours[np.abs(colours - colours[0]).max(axis=1) > 7]
    palette = Image.new("P", (1, 1))
    palette.putpalette(chosen)
    return palette
