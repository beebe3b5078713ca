from django.urls import re_path

from moderation.api import errors, items

# The last slash is optional, because a redirect would turn a POST into a GET and lose the post.
urlpatterns = [
    re_path(r"^v1/items/?$", items.Items.as_view()),
    re_path(r"^v1/items/(?P<external_id>.+?)/?$", items.OneItem.as_view()),
    re_path(r"", errors.no_such_endpoint),
]
