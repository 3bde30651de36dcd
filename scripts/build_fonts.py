"""Cuts Noto Sans down to Latin, Greek and Cyrillic, for the text on collages. Needs fonttools.

usage: build_fonts.py /usr/share/fonts/truetype/noto
"""

import sys
from pathlib import Path

from fontTools import subset

OUT = Path(__file__).parents[1] / "src/limner/data"
RANGES = "20-7e,a0-24f,2b9-2dd,300-328,370-4ff,1e00-1eff,2010-2044,20a0-20bf,2116,2122,fffd"

for weight in "Regular", "Bold":
    name = f"NotoSans-{weight}.ttf"
    options = [f"--unicodes={RANGES}", "--no-hinting", "--notdef-outline", "--name-IDs=*"]
    subset.main([str(Path(sys.argv[1], name)), *options, f"--output-file={OUT / name}"])
