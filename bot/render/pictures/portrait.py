"""Uploaded portraits, cut down to a thumbnail."""

from io import BytesIO

from PIL import Image, ImageOps

from rules.core.errors import RuleError

_SIDE = 256
_MOST_PIXELS = 25_000_000


def thumbnail(data: bytes) -> bytes:
    """Also drops the photo's metadata, such as where it was taken."""
    try:
        with Image.open(BytesIO(data), formats=["PNG", "JPEG", "WEBP", "GIF"]) as image:
            image.draft("RGB", (_SIDE * 2, _SIDE * 2))
            if image.width * image.height > _MOST_PIXELS:
                raise RuleError(f"That picture is over {_MOST_PIXELS // 10**6} megapixels. Use a smaller one.")
            image.thumbnail((_SIDE, _SIDE))
            small = ImageOps.exif_transpose(image).convert("RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise RuleError("I cannot read that picture. Use a PNG, JPEG, WebP or GIF.") from error
    file = BytesIO()
    small.save(file, "WEBP", quality=85, exif=b"")
    return file.getvalue()
