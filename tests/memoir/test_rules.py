from hypothesis import given
from hypothesis import strategies as st

from relevo.packs.memoir.consent import address_of
from relevo.packs.memoir.gazetteer import look_up
from relevo.packs.memoir.snippets import snippet
from relevo.search.rules import by_item

FILLER = "Aquel día no pasó nada digno de contarse, salvo el calor. " * 12


def test_a_snippet_is_where_the_words_meet():
    text = f"Vimos un incendio. {FILLER}Por la noche llegó el GRAN incéndio del pinar. {FILLER}Un gran día."
    assert snippet(text, "el gran incendio").startswith("…Por la noche llegó el GRAN incéndio del pinar.")
    assert snippet(text, "fuego", "Por la noche\nllegó").startswith("…Por la noche")
    assert snippet(text).startswith("Vimos")


@given(
    st.lists(st.sampled_from(["río", "y", "fin.", "x" * 320, "\n", "palabra " * 30]), max_size=30), st.integers(0, 30)
)
def test_a_snippet_is_short_is_the_entrys_own_and_has_the_word(words, at):
    text = " ".join([*words[:at], "zarzamora", *words[at:]])
    found = snippet(text, "Zarzamoras")
    assert len(found) <= 300
    assert "zarzamora" in found
    assert found.strip("…") in " ".join(text.split())


def test_an_entry_that_dwells_on_the_matter_beats_a_mention_but_length_alone_does_not():
    passages = [("mention", 1.0), ("story", 0.8), ("story", 0.7), *[("long", 0.4)] * 50]
    assert list(by_item(passages)) == ["story", "mention", "long"]


def test_places_complete_in_spanish():
    expected = {
        "Londres": "Londres, Reino Unido",
        "logro": "Logroño, España",
        "Logroño, La Rioja": "Logroño, España",
        "cordoba, arg": "Córdoba, Argentina",
    }
    assert {typed: look_up(typed, "es")[0].label for typed in expected} == expected
    assert look_up("zzzzq", "en") == look_up(", ", "en") == []


def test_a_providers_address_has_no_secret():
    assert address_of("https://me:key@API.example.com/v1/?key=1") == "https://api.example.com/v1"
