"""A model's download, against a hub that misbehaves."""

import pytest
from web.hub import Hub

from limner.encoders.downloading import download
from limner.errors import ModelError


@pytest.fixture
def hub(tmp_path, monkeypatch):
    (tmp_path / "model").mkdir()
    (tmp_path / "model/config.json").write_text("{}")
    with Hub(tmp_path / "model", tmp_path / "cache", monkeypatch) as hub:
        yield hub


def fetched():
    return download("maker/model", "a" * 40, ["config.json"])["config.json"].read_bytes()


def test_a_connection_that_keeps_breaking_is_resumed(hub):
    hub.spoil = lambda data: data[: 10**6]
    assert fetched() == hub.files["config.json"]


def test_a_mirror_that_cannot_resume_is_given_up_on_and_later_starts_again(hub):
    hub.spoil, hub.can_resume = lambda data: data[: 10**6], False
    with pytest.raises(Exception, match=r"closed|cut short"):
        fetched()
    hub.spoil = bytes
    assert fetched() == hub.files["config.json"]


def test_a_damaged_file_is_not_kept(hub):
    hub.spoil = lambda data: data.replace(b"{", b"[")
    with pytest.raises(ModelError, match="damaged"):
        fetched()
    hub.spoil = bytes
    assert fetched() == hub.files["config.json"]
    assert not any("hf_the_users_own" in str(each) or "torch" in str(each) for each in hub.seen)


def test_a_timeout_that_means_for_ever_is_no_error(hub, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_ETAG_TIMEOUT", 10**15)
    assert fetched() == hub.files["config.json"]
