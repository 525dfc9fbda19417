import pytest


@pytest.fixture(scope="module")
def demo(cli, built_once):
    """The analysed demo."""

    def build(path):
        outcome = cli("example", "demo", path, "--jobs", 1)
        assert outcome.status == 0 and "passed over" not in outcome.messages, outcome.messages

    return built_once("demo", build)
