import pytest
from describing.chat_server import chat_server  # noqa: F401
from describing.tiny_smolvlm import save_smolvlm


@pytest.fixture(scope="session")
def smolvlm_checkpoint(tmp_path_factory):
    return save_smolvlm(tmp_path_factory.mktemp("smolvlm"))


@pytest.fixture
def tiny_describer(smolvlm_checkpoint, monkeypatch):
    monkeypatch.setenv("LIMNER_DESCRIBE_MODEL", str(smolvlm_checkpoint))
