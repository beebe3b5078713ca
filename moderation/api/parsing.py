"""Turns a request's body into submissions, or refuses it whole."""

import json
from collections.abc import Mapping
from typing import IO, Any

from django.conf import settings
from rest_framework.parsers import BaseParser

from moderation.refusals import Refused
from moderation.submissions import Submission, clean_date, clean_link, clean_name, clean_text

MAX_ITEMS = 1_000
_ID_FIELDS = ("external_id", "author", "parent")


class JsonParser(BaseParser):
    # Whatever the Content-Type, since `curl -d` calls JSON a form.
    media_type = "*/*"

    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Any:
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        body = stream.read(limit + 1)
        if len(body) > limit:
            raise Refused("body_too_large", f"The body is over {limit >> 20} MB. Send fewer items.")
        try:
            return json.loads(body)
        except json.JSONDecodeError as error:
            cause = f"{error.msg} (line {error.lineno}, column {error.colno})"
        except UnicodeDecodeError:
            cause = "it is not UTF-8"
        except (RecursionError, ValueError):
            cause = "it is nested too deeply, or holds a huge number"
        raise Refused("invalid_json", f"The body is not valid JSON: {cause}.")


def parse_submissions(data: object) -> list[Submission]:
    if not isinstance(data, list):
        return [_submission(data)]
    if len(data) > MAX_ITEMS:
        raise Refused(
            "too_many_items",
            f"The list has {len(data):,} items, and the limit is {MAX_ITEMS:,}. Send it in parts.",
        )
    submissions = []
    for index, item in enumerate(data):
        try:
            submissions.append(_submission(item))
        except Refused as refusal:
            message = f"Item at index {index}: {refusal.message} Nothing in the list was stored."
            raise Refused(refusal.code, message) from None
    return submissions


def _submission(item: object) -> Submission:
    if not isinstance(item, dict):
        raise Refused(
            "invalid_item", 'An item must be a JSON object with "external_id" and "text".'
        )
    external_id = _string(item, "external_id")
    if not external_id.strip():
        raise Refused("missing_field", '"external_id" is missing. Send your own id for the post.')
    if item.get("text") is None:
        raise Refused("missing_field", '"text" is missing. Send the words of the post.')
    return Submission(
        external_id=clean_name("external_id", external_id),
        text=clean_text(_string(item, "text")),
        author=clean_name("author", _string(item, "author")),
        parent=clean_name("parent", _string(item, "parent")),
        link=clean_link(_string(item, "link")),
        posted_at=clean_date(_string(item, "date")),
    )


def _string(item: dict[str, Any], field: str) -> str:
    value = item.get(field)
    if value is None:
        return ""
    if isinstance(value, str) or (field in _ID_FIELDS and type(value) is int):
        return str(value)
    raise Refused("invalid_field", f'"{field}" must be a string.')
