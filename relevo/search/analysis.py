"""The words leg in OpenSearch: how text is analysed, and how a query is matched against it."""

from collections.abc import Mapping

from relevo.search.vectors import Clause

# OpenSearch refuses a query of more than 1,024 clauses, and each word makes one per field.
MAX_QUERY_WORDS = 64

_QUESTION_WORDS = (
    "cual cuales cuando cuanto cuanta cuantos cuantas donde adonde quien quienes como que "
    "what which who whom whose when where why how do does did"
)
# Accents go first, so that a query finds the same with them or without.
_CHAINS = {
    "es": ["lowercase", "asciifolding", "question_words", "spanish_stop", "spanish_stem"],
    "en": ["possessive", "lowercase", "asciifolding", "question_words", "english_stop", "english_stem"],
    # The first letters join what stemmers leave apart: extra and extraordinarias, or cognates in two languages.
    "prefix": ["lowercase", "asciifolding", "question_words", "spanish_stop", "english_stop", "first_letters"],
}

ANALYSIS = {
    "filter": {
        "question_words": {"type": "stop", "stopwords": _QUESTION_WORDS.split()},
        "spanish_stop": {"type": "stop", "stopwords": "_spanish_"},
        "english_stop": {"type": "stop", "stopwords": "_english_"},
        "spanish_stem": {"type": "stemmer", "language": "spanish"},
        "english_stem": {"type": "stemmer", "language": "english"},
        "possessive": {"type": "stemmer", "language": "possessive_english"},
        "first_letters": {"type": "truncate", "length": 5},
        "first_words": {"type": "limit", "max_token_count": MAX_QUERY_WORDS},
    },
    "analyzer": {
        f"{name}{use}": {"tokenizer": "standard", "filter": chain + last}
        for name, chain in _CHAINS.items()
        for use, last in (("", []), ("_query", ["first_words"]))
    },
}


def _analysed(name: str) -> Clause:
    return {"type": "text", "analyzer": name, "search_analyzer": f"{name}_query", "index_options": "freqs"}


TEXT_MAPPING = {"type": "text", "index": False, "fields": {name: _analysed(name) for name in _CHAINS}}


def matching_words(query: str, weights: Mapping[str, float], allowed: list[Clause]) -> Clause:
    """A word scores once for each field and each analysis that it matches in."""
    fields = [f"{field}.{analysis}^{weight}" for field, weight in weights.items() for analysis in _CHAINS]
    words = {"multi_match": {"query": query, "fields": fields, "type": "most_fields"}}
    return {"bool": {"filter": allowed, "must": words}}
