import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from relevo.search.rules import from_stored, fuse, quotes, reranked, to_int8, to_stored

scores = st.dictionaries(st.sampled_from("abcdefgh"), st.integers(0, 1000))


def test_what_both_legs_like_beats_what_only_one_does():
    fused = fuse({"words": 30, "both": 28, "last": 2}, {"meaning": 0.9, "both": 0.85, "last": 0.1})
    assert next(iter(fused)) == "both"


def test_the_reranker_overrules_the_first_ranking_only_when_it_is_sure():
    fused = {"a": 1.0, "b": 0.5, "unread": 0.4}
    assert reranked(fused, {"a": -9.0, "b": -8.5}) == ["a", "b", "unread"]
    assert reranked(fused, {"a": -9.0, "b": 3.0}) == ["b", "a", "unread"]
    assert reranked(fused, {}) == list(fused)


def test_a_passage_that_has_the_query_word_for_word_leads():
    assert quotes("Va al CAMIÓN (ref. 36).", "camion ref 36") and not quotes("Va al camión, ref. 365.", "ref 36")
    assert reranked({"a": 1.0, "b": 0.5}, {"a": 5.0, "b": -9.0}, quoting={"b"}) == ["b", "a"]


@given(scores, scores)
def test_fusion_keeps_every_hit_and_ignores_each_legs_scale(words, meaning):
    fused = fuse(words, meaning)
    assert sorted(fused) == sorted({*words, *meaning})
    assert list(fuse({id_: score * 8 + 3 for id_, score in words.items()}, meaning)) == list(fused)


@given(scores)
def test_one_leg_alone_keeps_its_order(words):
    assert [words[id_] for id_ in fuse(words, {})] == sorted(words.values(), reverse=True)


@given(st.integers(0, 1000))
def test_a_packed_vector_keeps_its_direction(seed):
    vector = np.random.default_rng(seed).normal(size=384).astype(np.float32)
    vector /= np.linalg.norm(vector)
    packed = to_int8(from_stored(to_stored(vector)))
    assert packed @ vector / np.linalg.norm(packed) > 0.9999
