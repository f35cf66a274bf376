"""Every action and question, once. The command line, the DAGs and the pages all call these.

A door opens a `Workspace` and hands it to a function of these modules. `api` does both, given a folder.
"""

from chronicle.pipeline.workspace import Step, Tracker, Workspace, untracked

__all__ = ["Step", "Tracker", "Workspace", "untracked"]
