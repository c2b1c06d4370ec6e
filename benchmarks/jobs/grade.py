"""Grades one job of jobs.yaml by the app's own API or files. Each job has a function of its name in graders/."""

import importlib
import json
import sys

sys.dont_write_bytecode = True
from graders.common import NotDone  # noqa: E402

episode = json.load(sys.stdin)
app, job = episode["task"].split("-", 1)
try:
    getattr(importlib.import_module(f"graders.{app}"), job.replace("-", "_"))(episode["answer"])
    print(json.dumps({"passed": True}))
except NotDone as objection:
    print(json.dumps({"passed": False, "reason": str(objection)}))
