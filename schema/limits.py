"""What a GraphQL document may be, and what an error that no resolver explained may say."""

import logging
from collections.abc import Callable

from graphql import GraphQLError
from strawberry.extensions import (
    AddValidationRules,
    MaskErrors,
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


class _CodedErrors(MaskErrors):
    """Every error leaves with a code: the document's own faults as invalid input, and the rest masked."""

    def anonymise_error(self, error: GraphQLError) -> GraphQLError:
        if error.path is None:
            message, code = error.message[:1000], Invalid.code
        else:
            log.error("The field %s failed", error.path, exc_info=error.original_error)
            message, code = str(masked(error)), masked(error).code
        return GraphQLError(message, error.nodes, error.source, error.positions, error.path, extensions={"code": code})


EXTENSIONS: list[Callable[[], SchemaExtension]] = [
    lambda: _CodedErrors(lambda error: "code" not in (error.extensions or {})),
    lambda: MaxTokensLimiter(MAX_TOKENS),
    lambda: AddValidationRules(_RULES),
    lambda: ParserCache(256),
    lambda: ValidationCache(256),
]
