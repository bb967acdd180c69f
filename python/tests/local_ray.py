"""Keeps a local Ray cluster to this machine."""

import os
from pathlib import Path


def isolate(home: Path) -> None:
    """Call it before importing `ray`. This process and its children get `home` as their home folder."""
    # Without this file Ray asks the clouds' metadata services where it runs, even with usage statistics off.
    (home / "ray_bootstrap_config.yaml").write_text("{}\n")
    os.environ["HOME"] = os.environ["USERPROFILE"] = os.fspath(home)
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    # On any system, this makes Ray use the loopback address.
    os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
