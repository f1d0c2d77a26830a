"""What a GraphQL document may be, and what an error that no resolver explained may say."""

import logging
from collections.abc import Callable
from typing import Any

from graphql import GraphQLError
from strawberry import Schema
from strawberry.extensions import (
    AddValidationRules,
    MaxAliasesLimiter,
    MaxTokensLimiter,
    ParserCache,
    QueryDepthLimiter,
    SchemaExtension,
    ValidationCache,
)

from infra.errors import Invalid, masked

MAX_DEPTH = 10
MAX_ALIASES = 15
MAX_TOKENS = 2000

log = logging.getLogger(__name__)

# Made once: the validation cache tells rules apart by their identity.
_RULES = [*QueryDepthLimiter(MAX_DEPTH).validation_rules, *MaxAliasesLimiter(MAX_ALIASES).validation_rules]


class LimitedSchema(Schema):
    def process_errors(self, errors: list[GraphQLError], execution_context: Any = None) -> None:
        """Gives every error a code. Strawberry's own would log each with the query's text."""
        for error in errors:
            if "code" in (error.extensions or {}):
                continue
            if error.path is None:
                error.message, error.extensions = error.message[:1000], {"code": Invalid.code}
            else:
                # Not its path, which is made of the caller's aliases.
                log.error("A field failed", exc_info=error.original_error)
                error.message, error.extensions = str(masked(error)), {"code": masked(error).code}


EXTENSIONS: list[Callable[[], SchemaExtension]] = [
    lambda: MaxTokensLimiter(MAX_TOKENS),
    lambda: AddValidationRules(_RULES),
    lambda: ParserCache(256),
    lambda: ValidationCache(256),
]
