from pathlib import Path

from tools.reference import generated

for path, content in generated(Path()).items():
    path.write_text(content, encoding="utf-8", newline="\n")
