"""Every error of the API is `{"error": {"code", "message"}}`."""

import logging
from typing import Any

from django.db import OperationalError
from django.http import HttpRequest, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from rest_framework.exceptions import APIException
from rest_framework.response import Response

from moderation.refusals import Refused

logger = logging.getLogger(__name__)

_STATUS = {"not_found": 404, "body_too_large": 413}


def error_response(error: Exception, context: dict[str, Any]) -> Response:
    if isinstance(error, Refused):
        return Response(_body(error.code, error.message), _STATUS.get(error.code, 400))
    if isinstance(error, APIException):
        headers = {"WWW-Authenticate": "Bearer"} if error.status_code == 401 else {}
        body = _body(str(error.get_codes()), str(error.detail))
        return Response(body, error.status_code, headers=headers)
    logger.error("The API could not answer a request", exc_info=error)
    if isinstance(error, OperationalError):
        message = "The database is busy, full or down. Send the request again: nothing is doubled."
        return Response(_body("unavailable", message), 503, headers={"Retry-After": "5"})
    return Response(_body("server_error", "Heed failed, and its log says where. Try again."), 500)


@csrf_exempt
def no_such_endpoint(request: HttpRequest) -> JsonResponse:
    message = "There is no such endpoint. Items are at /api/v1/items/."
    return JsonResponse(_body("not_found", message), status=404)


def _body(code: str, message: str) -> dict[str, Any]:
    return {"error": {"code": code, "message": message}}
