import pytest

from infra.models.profiles import PROFILES, recognise


@pytest.mark.parametrize("name", ["openai", "deepseek", "anthropic", "workers-ai", "ollama"])
def test_a_provider_is_recognised_at_its_usual_address(name):
    assert recognise(PROFILES[name].url) == name


@pytest.mark.parametrize(
    "url",
    ["https://api.openai.com.example.com/v1", "https://example.com/api.deepseek.com", "http://gpu:8000/v1"],
)
def test_any_other_address_is_generic(url):
    assert recognise(url) == "generic"
