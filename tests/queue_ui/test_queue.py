import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from moderation.actions.reasons import add_reason
from moderation.models import Case, Decision, Item, Order, Role
from tests.posts import post, send, unscored_post


def choose(client, review, choice, **options):
    sent = {"review": review.pk, "assessment": review.assessment_id or "", "choice": choice}
    return client.post("/decide/?order=oldest", sent, **options)


@pytest.mark.parametrize(
    ("probability", "words", "figure"),
    [
        (0.1, "Slight signs", "10%"),
        (0.55, "Possibly", "55%"),
        (0.8, "Likely", "80%"),
        (1.0, "Very likely", "99%"),
    ],
)
def test_the_suggestion_is_in_a_moderators_words(visit, moderator, probability, words, figure):
    add_reason(actor=None, name="Rude", threshold=0.05)
    post("You are a fool", {"rude": probability})
    page = visit(moderator).get("/").text
    assert f'{words}: <bdi>Rude</bdi> <span class="chance">{figure}' in page
    assert "Reject: Rude" in page


def test_a_low_score_never_reads_as_safe(visit, moderator):
    post("A quiet day", {"offensive": 0.001})
    page = visit(moderator).get("/").text
    assert "Heed can miss things" in page
    assert "safe " not in page.lower().replace("unsafe", "")
    assert "1%" not in page


def test_a_near_miss_of_the_urgent_lane_is_pointed_out(visit, moderator):
    threshold = post("First").policy.urgent_threshold
    assert "signs of a crisis" not in visit(moderator).get("/").text
    post("Second", disturbing=threshold * 0.9)
    assert "Some signs of a crisis" in visit(moderator).get("/").text


def test_an_unscored_post_is_marked(visit, moderator):
    unscored_post()
    assert "The model has not read this post" in visit(moderator).get("/").text


def test_an_unread_post_is_marked_and_suggests_nothing(visit, moderator):
    post("Bonjour à tous", {"offensive": 0.9}, unread=True)
    page = visit(moderator).get("/").text
    assert "Heed could not read this" in page
    assert "90%" not in page
    assert "Reject: choose a reason" in page


def test_an_edit_is_marked(visit, moderator):
    post("Before", external_id="same")
    post("After", external_id="same")
    assert "Edited: version 2" in visit(moderator).get("/").text


@pytest.mark.parametrize(
    ("order", "first"),
    [
        (Order.PRIORITY, "high"),
        (Order.LIKELIEST_REJECTED, "high"),
        (Order.LEAST_CERTAIN, "middle"),
        (Order.LIKELIEST_FINE, "low"),
        (Order.OLDEST, "early"),
        ("no-such-order", "high"),
    ],
)
def test_each_order_starts_with_its_post_and_lists_the_rest(visit, moderator, order, first):
    scores = {"early": 0.2, "low": 0.01, "middle": 0.5, "high": 0.99}
    for name, score in scores.items():
        post(f"post-{name}", {"spam": score})
    shown, upcoming = visit(moderator).get("/", {"order": order}).text.split("Up next")
    assert f"post-{first}" in shown
    assert [name for name in scores if f"post-{name}" not in upcoming] == [first]


@pytest.mark.parametrize(
    ("choice", "verdict", "reasons", "cases"),
    [
        ("accept", "accept", [], 0),
        ("reject:spam", "reject", ["spam"], 0),
        ("reject:suicidal-ideation", "reject", ["suicidal-ideation"], 1),
        ("escalate", "escalate", [], 1),
    ],
)
def test_a_decision_is_saved_and_brings_the_next(visit, moderator, choice, verdict, reasons, cases):
    review = post("The first")
    post("The second")
    page = choose(visit(moderator, htmx=True), review, choice).text
    assert "The second" in page
    assert "The first" not in page
    assert "<html" not in page
    decision = Decision.objects.get()
    assert (decision.verdict, decision.order) == (verdict, "oldest")
    assert decision.assessment == review.assessment
    assert [reason.slug for reason in decision.reasons.all()] == reasons
    assert Case.objects.count() == cases


def test_deciding_works_without_script(visit, moderator):
    review = post()
    assert "Last post: accepted" in choose(visit(moderator), review, "accept", follow=True).text
    assert "Not saved" in choose(visit(moderator), review, "accept", follow=True).text


def test_a_second_decision_is_refused_with_what_happened(visit, moderator, make_user):
    review = post()
    choose(visit(make_user("other@example.org", Role.MODERATOR)), review, "accept")
    response = choose(visit(moderator, htmx=True), review, "reject:spam")
    assert response.status_code == 409
    assert "other@example.org has already accepted" in response.text
    assert "Next post" in response.text
    assert Decision.objects.count() == 1


@pytest.mark.parametrize("choice", ["", "redact", "reject:", "reject:no-such-reason", "\0"])
def test_a_choice_that_makes_no_sense_leaves_the_post_to_decide(visit, moderator, choice):
    response = choose(visit(moderator, htmx=True), post(), choice)
    assert response.status_code == 409
    assert "Choose" in response.text
    assert "Next post" not in response.text
    assert not Decision.objects.exists()


def test_ten_reasons_have_a_digit_and_the_rest_a_button(visit, moderator):
    for name in ("Ninth", "Tenth", "Eleventh"):
        add_reason(actor=None, name=name)
    post()
    page = visit(moderator).get("/").text
    assert 'value="reject:tenth" title="" aria-keyshortcuts="0">' in page
    assert 'value="reject:eleventh" title="">' in page


def test_an_empty_queue_says_what_to_do(visit, moderator):
    page = visit(moderator).get("/").text
    assert "http://testserver/api/v1/items/" in page
    assert "Ask an admin for an API key" in page
    assert "Load the example posts" in page


def test_an_empty_queue_is_drawn_again_only_when_it_changes(visit, moderator):
    client = visit(moderator, htmx=True)
    assert client.get("/?showing=empty").status_code == 204
    send()
    assert "Heed is reading new posts" in client.get("/?showing=empty").text
    post("Here now")
    assert "Here now" in client.get("/?showing=scoring").text


def test_a_post_that_a_colleague_is_reading_is_not_shown(visit, moderator, sole_staff):
    post("Only one")
    assert "Only one" in visit(sole_staff).get("/").text
    assert "Colleagues are reading" in visit(moderator).get("/").text


def test_examples_load_and_go_and_real_posts_stay(visit, moderator):
    post("A real post")
    client = visit(moderator)
    assert "Remove the examples" in client.post("/examples/load/", follow=True).text
    assert Item.objects.count() > 50
    assert "Remove the examples" not in client.post("/examples/remove/", follow=True).text
    assert Item.objects.count() == 1


@pytest.mark.parametrize("path", ["/", "/urgent/"])
def test_more_posts_cost_no_more_queries(visit, sole_staff, path):
    client, costs = visit(sole_staff), []
    for _ in range(2):
        for _ in range(2):
            post()
            post(disturbing=1.0)
        with CaptureQueriesContext(connection) as queries:
            client.get(path)
        costs.append(len(queries))
    assert costs[0] == costs[1]
