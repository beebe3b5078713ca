import io

import pytest
from django.core.management import CommandError, call_command

from moderation.actions.decisions import decide
from moderation.models import Case, Content, Decision, Item, Reason, Review, Revision, ScoringTask
from moderation.queries.items import status_of
from tests.posts import post, review_of, score


@pytest.fixture
def load(db, tmp_path):
    def load(content, *options):
        path = tmp_path / "posts.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        out, load.said = io.StringIO(), io.StringIO()
        call_command("import", str(path), *options, stdout=out, stderr=load.said)
        return out.getvalue()

    return load


def current_texts():
    return sorted(Content.objects.filter(revision__is_current=True).values_list("text", flat=True))


def test_rows_are_queued_and_a_second_import_adds_nothing(load):
    rows = "id,text,author,date\n1,First,otter,2026-03-31\n2,Second,,\n"
    assert load(rows).startswith("2 new, 0 edited, 0 already known")
    assert load(rows).startswith("0 new, 0 edited, 2 already known")
    first = Item.objects.get(external_id="1")
    assert (first.author, first.posted_at.day, ScoringTask.objects.count()) == ("otter", 31, 2)


def test_rows_without_ids_are_not_doubled_when_the_file_is_sorted_or_grows(load):
    load("text\nthanks\nhello\nthanks\n")
    assert load("text\nnew\nthanks\nthanks\nhello\n").startswith("1 new, 0 edited, 3 already")
    assert current_texts() == ["hello", "new", "thanks", "thanks"]


def test_the_same_words_from_another_author_or_day_are_another_post(load):
    load("text,author,date\nhelp,otter,2026-03-01\n")
    load("text,author,date\nhelp,otter,2026-03-02\nhelp,wren,2026-03-01\n")
    assert Item.objects.count() == 3


def test_two_files_that_number_their_rows_alike_keep_every_post(load):
    for _ in range(2):
        load("id,text\n1,Monday one\n2,Monday two\n")
        load("id,text\n1,Tuesday one\n2,Tuesday two\n")
        assert "Line 2: An earlier file used this id" in load.said.getvalue()
    assert current_texts() == ["Monday one", "Monday two", "Tuesday one", "Tuesday two"]
    assert Revision.objects.count() == 4


def test_different_rows_with_one_id_are_two_posts(load):
    for _ in range(2):
        load("id,text\n1,One post\n1,Another post\n", "--source", "forum")
        assert "Line 3: A different row above has this id" in load.said.getvalue()
    assert (current_texts(), Revision.objects.count()) == (["Another post", "One post"], 2)


def test_in_a_named_source_new_text_is_an_edit_that_an_old_export_cannot_undo(load):
    old = "id,text\n1,Before\n2,Same\n"
    load(old, "--source", "forum")
    assert "1 edited" in load("id,text\n1,After\n2,Same\n", "--source", "Forum")
    load(old, "--source", "forum")
    assert current_texts() == ["After", "Same"]


def test_a_file_that_would_replace_most_of_a_source_needs_confirming(load):
    load("id,text\n1,a\n2,b\n3,c\n", "--source", "school")
    unrelated = "id,text\n1,x\n2,y\n3,z\n4,w\n"
    with pytest.raises(CommandError, match=r"3 of the 3 ids.*--edits"):
        load(unrelated, "--source", "school")
    assert current_texts() == ["a", "b", "c"]
    assert "1 new, 3 edited" in load(unrelated, "--source", "school", "--edits")


def test_an_erased_item_does_not_come_back(load):
    load("id,text\n1,Erase me\n")
    Content.objects.all().delete()
    load("id,text\n1,Erase me\n")
    assert not Content.objects.exists()


def test_bad_rows_are_named_and_the_others_are_kept(load):
    rows = f"id,text,decision\n1,,\n2,Kept,\n3,{'x' * 100_001},\n4,Unsure,maybe\n"
    with pytest.raises(CommandError, match="refused"):
        load(rows)
    assert current_texts() == ["Kept"]
    first, second, third = load.said.getvalue().splitlines()[:3]
    assert "Line 2" in first and '"text"' in first
    assert "Line 4" in second and "100,000" in second
    assert "Line 5" in third and "'maybe'" in third


def test_a_link_that_cannot_be_read_or_a_date_marked_as_missing_costs_no_post(load):
    load("text,date,link\nKept,NULL,javascript:x()\n")
    assert Item.objects.values_list("posted_at", "link").get() == (None, "")
    assert '"link" must start with' in load.said.getvalue()


def dated(*dates):
    return "text,date\n" + "".join(f'Hello,"{date}"\n' for date in dates)


def test_every_plain_spelling_of_a_date_is_one_date_and_doubles_no_row(load):
    load(dated("2026-03-31T14:05:33.250Z"))
    for spelling in [
        "31/03/2026 14:05",
        "3/31/26 2:05 PM",
        "31.03.2026 14:05:33",
        "2026/3/31 14:05",
        "31-Mar-26 14:05",
        "March 31st, 2026 at 2:05pm",
        "Tue, 31 Mar 2026 14:05:33 GMT",
        "Tue Mar 31 14:05:33 +0000 2026",
        "Tue Mar 31 2026 15:05:33 GMT+0100 (British Summer Time)",
        "2026-03-31 09:05:33 -0500",
        "1774965933",
        "1774965933250",
    ]:
        assert load(dated(spelling)).startswith("0 new, 0 edited, 1 already"), spelling


@pytest.mark.parametrize(
    ("spelling", "options", "day"),
    [
        ("2026/02/01", [], "2026-02-01"),
        ("2026.02.01", ["--dates", "day-first"], "2026-02-01"),
        ("1 February 2026", [], "2026-02-01"),
        ("01-Feb-26", [], "2026-02-01"),
        ("Feb 1, 26", ["--dates", "day-first"], "2026-02-01"),
        ("02/02/2026", [], "2026-02-02"),
        ("01/02/2026", ["--dates", "day-first"], "2026-02-01"),
        ("01/02/2026", ["--dates", "month-first"], "2026-01-02"),
    ],
)
def test_a_day_and_a_month_are_never_swapped(load, spelling, options, day):
    load(dated(spelling), *options)
    assert str(Item.objects.get().posted_at.date()) == day


@pytest.mark.parametrize(
    ("value", "fix"),
    [
        ("01/02/2026", "--dates day-first"),
        ("1.2.26 14:05", "--dates day-first"),
        ("26-03-15", "year first or last"),
        ("March 2026", "lacks"),
        ("31 March", "lacks"),
        ("14:05", "lacks"),
        ("31 March 2026 14:05 IST", "+01:00"),
        ("46112", "2026-03-31"),
        ("31/02/2026", "2026-03-31"),
        ("yesterday", "leave it out"),
    ],
)
def test_a_doubtful_date_is_refused_and_mending_it_doubles_nothing(load, value, fix):
    with pytest.raises(CommandError, match="refused"):
        load(dated("2026-03-30", value))
    said = load.said.getvalue()
    assert f"Line 3 is refused: The date {value!r}" in said
    assert fix in said
    assert load(dated("2026-03-30", "2026-03-31")).startswith("1 new, 0 edited, 1 already")


def test_a_post_in_the_date_column_is_not_quoted(load):
    with pytest.raises(CommandError):
        load(dated("the zebrafinch sings"))
    assert "zebrafinch" not in load.said.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("id,message\n1,Hello\n", '"text"'),
        (b"text\n" + b"fine\n" * 600 + b"caf\xe9\n", "UTF-8"),
        ("text,decision,reason\n" + "".join(f"a,reject,why {n}\n" for n in range(21)), "free text"),
    ],
    ids=["missing column", "bad byte at the end", "free-text reasons"],
)
def test_a_bad_file_stores_nothing(load, content, cause):
    with pytest.raises(CommandError, match=cause):
        load(content)
    assert (Item.objects.count(), Reason.objects.count()) == (0, 8)


PAST = """id,text,decision,reason
1,Fine,Approved,
2,Advert,rejected,SPAM; Offensive
3,An invented crisis,reject,Suicidal thoughts
4,Sue them,reject,Legal advice
4,Sue them,reject,not_right
5,Worrying,escalate,
6,Undecided,,
"""


def test_past_decisions_are_labels_that_open_no_case_and_no_review(load):
    assert "5 past decisions" in load(PAST)
    assert "0 past decisions" in load(PAST)
    decided = Revision.objects.exclude(decision=None).order_by("item__external_id")
    outcomes = [
        (status_of(score(each, disturbing=1.0)), [r.slug for r in each.decision.reasons.all()])
        for each in decided
    ]
    assert outcomes == [
        ("accepted", []),
        ("rejected", ["offensive", "spam"]),
        ("rejected", ["suicidal-ideation"]),
        ("rejected", ["not-right", "legal-advice"]),
        ("escalated", []),
    ]
    assert set(Decision.objects.values_list("origin", flat=True)) == {"import"}
    assert (Case.objects.count(), Review.objects.count()) == (0, 0)


def test_an_accept_counts_against_a_reason_that_the_file_adds_further_down(load):
    load(PAST)
    assert 'Added the reason "Legal advice"' in load.said.getvalue()
    assert "legal-advice" in Decision.objects.get(verdict="accept").policy.thresholds


def test_a_corrected_file_supersedes_its_own_decision(load):
    load("id,text,decision,reason\n1,Advert,accept,\n")
    load("id,text,decision,reason\n1,Advert,reject,spam\n")
    assert (Revision.objects.get().publication, Decision.objects.count()) == ("rejected", 2)


def test_a_file_settles_a_waiting_post_but_no_decided_post_and_no_crisis(load, moderator):
    waiting = post("Waiting", external_id="1").revision
    decided = post("Decided", external_id="2")
    decide(actor=moderator, review_id=decided.pk, verdict="reject", reasons=["spam"])
    crisis = post("Crisis", external_id="3", disturbing=1.0)
    rows = "id,text,decision\n1,Waiting,accept\n2,Decided,accept\n3,Crisis,accept\n"
    load(rows, "--source", "forum")
    publications = Revision.objects.order_by("pk").values_list("publication", flat=True)
    assert list(publications) == ["accepted", "rejected", "pending"]
    assert not waiting.reviews.filter(closed_at=None).exists()
    assert review_of(crisis.revision) == crisis


def test_an_edit_of_a_crisis_reaches_responders_though_the_file_accepts_it(load):
    post("Crisis", external_id="1", disturbing=1.0)
    load("id,text,decision\n1,Edited,accept\n", "--source", "forum")
    edit = score(Revision.objects.get(is_current=True))
    assert (edit.publication, review_of(edit).lane) == ("pending", "urgent")


def test_a_waiting_post_is_not_hidden_by_an_edit_that_the_file_only_escalates(load):
    post("Waiting", external_id="1")
    load("id,text,decision\n1,Edited,escalate\n", "--source", "forum")
    edit = score(Revision.objects.get(is_current=True), disturbing=1.0)
    assert review_of(edit).lane == "urgent"


def test_a_waiting_post_is_not_hidden_by_a_file_that_corrects_its_accept_to_escalate(load):
    revision = post("Waiting", external_id="1").revision
    for verdict in ("accept", "escalate"):
        load(f"id,text,decision\n1,Waiting,{verdict}\n", "--source", "forum")
    assert review_of(revision).lane == "queue"
