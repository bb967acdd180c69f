import os
import tempfile
from pathlib import Path

import pytest
import tiny_models
from local_ray import isolate
from world import write_suite

import ostend


def pytest_configure(config: pytest.Config) -> None:
    home = tempfile.TemporaryDirectory()
    config.add_cleanup(home.cleanup)
    isolate(Path(home.name))
    os.environ["OSTEND_CACHE_DIR"] = os.path.join(home.name, "cache")


@pytest.fixture(scope="session")
def demo(tmp_path_factory: pytest.TempPathFactory) -> ostend.Demo:
    return ostend.demo(tmp_path_factory.mktemp("demo"))


@pytest.fixture(scope="session")
def demo_rule(demo: ostend.Demo) -> ostend.Rule:
    return ostend.learn(demo.support)


@pytest.fixture(scope="session")
def checkpoints(tmp_path_factory: pytest.TempPathFactory) -> list[str]:
    return tiny_models.write(tmp_path_factory.mktemp("models"))


@pytest.fixture(scope="session")
def suite(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return write_suite(tmp_path_factory.mktemp("suite"))
