"""Called as `check.py INPUT ANSWER FEEDBACK_DIR/`, with the output on standard input."""

import sys
from pathlib import Path

number = int(Path(sys.argv[1]).read_text())
output = sys.stdin.buffer.read().strip()
if output.isdigit() and len(output) < 10 and 1 < int(output) < number and number % int(output) == 0:
    sys.exit(42)
Path(sys.argv[3], "judgemessage.txt").write_text(f"expected a divisor of {number}")
sys.exit(43)
