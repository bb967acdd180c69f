"""Images in memory: NumPy arrays, tensors, PIL images, and the bytes of image files."""

import io
from typing import TYPE_CHECKING, Any

import numpy as np

from ._checks import describe, is_from, needs
from .errors import InputError, InputTypeError

if TYPE_CHECKING:
    import PIL.Image

_CHANNELS = (1, 3, 4)
_WHITE = 255
_ORIENTATION = 0x0112


def row(image: Any, name: str) -> tuple[str, bytes, tuple[int, int] | None]:
    """What the native module takes."""
    if isinstance(image, bytes):
        return name, image, None
    pixels = _pixels(image, name)
    return name, pixels.tobytes(), (pixels.shape[1], pixels.shape[0])


def for_extractor(image: Any, name: str) -> "PIL.Image.Image":
    """What a user's extractor is given: a PIL image in RGB. It is turned upright, as Ostend's own readers do."""
    with needs("pillow"):
        from PIL import Image
    if isinstance(image, bytes):
        try:
            with Image.open(io.BytesIO(image)) as opened:
                opened.load()
                image = opened
        except (OSError, SyntaxError, Image.DecompressionBombError) as error:
            raise InputError(f"{name}: cannot be read as an image: {error}") from error
    if is_from(image, "PIL") and image.mode == "RGB":
        return _upright(image)
    picture = Image.fromarray(_pixels(image, name)).convert("RGBA")
    return Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")


def _upright(image: "PIL.Image.Image") -> "PIL.Image.Image":
    from PIL import ImageOps

    return ImageOps.exif_transpose(image) if image.getexif().get(_ORIENTATION, 1) != 1 else image


def _pixels(image: Any, name: str) -> Any:
    """Rows of RGB or RGBA bytes."""
    is_tensor = is_from(image, "torch")
    if is_from(image, "PIL"):
        image = _upright(image)
        image = image if image.mode in ("RGB", "I;16") else image.convert("RGBA")
    pixels = np.asarray(image.detach().cpu() if is_tensor else image)
    if pixels.ndim == 2:
        pixels = pixels[:, :, None]
    elif pixels.ndim == 3 and pixels.shape[0] in _CHANNELS and (is_tensor or pixels.shape[2] not in _CHANNELS):
        pixels = pixels.transpose(1, 2, 0)
    if pixels.ndim != 3 or pixels.shape[2] not in _CHANNELS or not pixels.size or pixels.dtype.kind not in "biuf":
        raise InputTypeError(f"image {name} is {describe(image)}; give numbers, as height x width x 1, 3 or 4 channels")
    if pixels.dtype != np.uint8:
        white = 1 if pixels.dtype.kind in "bf" else 65535 if pixels.dtype == np.uint16 else _WHITE
        if not 0 <= pixels.min() <= pixels.max() <= white:
            found = f"image {name} has {pixels.dtype} values from {pixels.min()} to {pixels.max()}"
            raise InputError(f"{found}; give uint8, or floats from 0 to 1")
        pixels = np.rint(pixels * (_WHITE / white)).astype(np.uint8)
    return pixels.repeat(3, axis=2) if pixels.shape[2] == 1 else pixels
