"""The samples in docs/protocol.md, as bytes by name."""

import re

from rig import ROOT


def bytes_of(line):
    return line.encode() if line.startswith(("{", "hawser")) else bytes.fromhex(line.split("#")[0])


PAGE = (ROOT / "docs/protocol.md").read_text(encoding="utf-8")
SAMPLES = {
    name: b"".join(map(bytes_of, text.splitlines()))
    for name, text in re.findall(r"```text sample=(\S+)\n(.*?)```", PAGE, re.DOTALL)
}
DIALLER, LISTENER, SECRET = "aa" * 16, "bb" * 16, b"open sesame"
