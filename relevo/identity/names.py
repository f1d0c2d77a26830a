"""The one spelling in which emails, names and ids are stored."""

import re

from infra.errors import Invalid
from infra.text import visible


def plain_email(text: str) -> str:
    return visible(text).strip().lower()


def is_email(email: str) -> bool:
    return len(email) <= 254 and bool(re.fullmatch(r'[^@\s,;<>"]+@[\w-]+(\.[\w-]+)*', email))


def clean_email(text: str) -> str:
    if not is_email(email := plain_email(text)):
        raise Invalid(
            "That is not an email address. Write it like ana@example.com.",
            es="Eso no es una dirección de correo. Escríbela como ana@example.com.",
        )
    return email


def clean_language(text: str) -> str:
    if text not in ("es", "en"):
        raise Invalid("The language is es or en.", es="El idioma es es o en.")
    return text


def is_slug(text: object) -> bool:
    return isinstance(text, str) and bool(re.fullmatch(r"[a-z0-9][a-z0-9-]{1,39}", text))


def clean_slug(text: str) -> str:
    if not is_slug(slug := text.strip().lower()):
        raise Invalid(
            "An id has 2 to 40 letters without accents, digits or hyphens.",
            es="Un identificador tiene entre 2 y 40 letras sin tilde, cifras o guiones.",
        )
    return slug
