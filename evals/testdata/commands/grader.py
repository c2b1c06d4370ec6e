"""Passes an episode that saved once, downloaded the report and gave its total."""

import json
import os
import sys
from pathlib import Path
from urllib.request import urlopen

episode = json.load(sys.stdin)
saved = json.load(urlopen(os.environ["WEBAGENT_URL"] + "/state"))["saved"]
reports = [file.read_text() for file in Path(os.environ["WEBAGENT_DOWNLOADS"]).iterdir()]
print("Grading", episode["task"])
print(json.dumps({"passed": saved == 1 and reports == [episode["answer"]], "reason": f"saved {saved} times"}), flush=True)
print("A warning that follows the verdict", file=sys.stderr)
