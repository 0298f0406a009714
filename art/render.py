"""Render each drawing in this folder as the WebP picture that the adventures ship: `python art/render.py`."""

from io import BytesIO
from pathlib import Path

from PIL import Image
from vl_convert import svg_to_png

ART = Path(__file__).resolve().parent

for drawing in sorted(ART.glob("*.svg")):
    picture = Image.open(BytesIO(svg_to_png(drawing.read_text(encoding="utf-8")))).convert("RGB")
    picture.save(ART.parent / "data" / "adventures" / f"{drawing.stem}.webp", quality=78, method=6)
