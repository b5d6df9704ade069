"""What `make run` does: send one document through the local stack, and show what came back."""

import json
import os
import subprocess
import sys
from pathlib import Path

from oatmill.cli.sample import sample_pdf

OUT = Path("out")
SHOWN_LINES, SHOWN_BLOCKS = 24, 3


def main(file: str) -> int:
    OUT.mkdir(exist_ok=True)
    path = Path(file).expanduser() if file else OUT / "invoice.pdf"
    if not file:
        path.write_bytes(sample_pdf())
    print(f"Sending {path} through the local stack.", flush=True)
    command = [sys.executable, "-m", "oatmill", "submit", "--local", "--out", str(OUT)]
    status = subprocess.call([*command, "--export", "oats,text,markdown,fields,metadata", "--", str(path)])
    if status in (0, 3) and path.is_file():
        _show(f"{OUT / path.name}")
    return status


def _show(stem: str) -> None:
    lines = Path(f"{stem}.md").read_text(encoding="utf-8").splitlines()
    print("\nMarkdown:", *(f"  {line}" for line in lines[:SHOWN_LINES]), sep="\n")
    fields = json.loads(Path(f"{stem}.fields.json").read_bytes())["fields"]
    print("\nFields:" if fields else "\nIt has no fields.")
    for field in fields[:SHOWN_LINES]:
        print(f"  {field['key']} {field['value'] if field['checked'] is None else field['checked']!r}")
    print("\nPages:")
    for report in json.loads(Path(f"{stem}.metadata.json").read_bytes())["page_reports"][:SHOWN_LINES]:
        print(f"  {report['page_number']}: {report['method']} ({report['reason']})")
    blocks = json.loads(Path(f"{stem}.oats.json").read_bytes())["blocks"]
    print(f"\nThe record has {len(blocks):,} blocks, starting with:")
    for block in blocks[:SHOWN_BLOCKS]:
        print(f"  {json.dumps(block, ensure_ascii=False)[:200]}")
    print(f"\nAll of it is in {stem}.*")


if __name__ == "__main__":
    sys.exit(main(os.environ.get("OATMILL_FILE", "")))
