"""The tasks that the starter learns."""

from mlcore.encoder.architecture import Source

EMOTIONS = (  # noqa: SIM905
    "admiration amusement anger annoyance approval caring confusion curiosity desire "
    "disappointment disapproval disgust embarrassment excitement fear gratitude grief joy love "
    "nervousness optimism pride realization relief remorse sadness surprise"
).split()

EMOTION = Source(
    "emotion",
    "multi-label",
    {emotion: f"Expresses {emotion}" for emotion in EMOTIONS} | {"neutral": "A flat tone"},
    weight=0.6,
)
TOXICITY = Source(
    "toxicity",
    "multi-label",
    {
        "toxic": "Hostile language",
        "severe_toxic": "Very hostile language",
        "obscene": "Swearing",
        "threat": "Threatening language",
        "insult": "Insults",
        "identity_hate": "Attacks on an identity",
    },
    anywhere=True,
    weight=0.3,
)
COMMUNITY = Source(
    "community",
    "classification",
    {
        "suicide": "Reads like a suicide support forum",
        "depression": "Reads like a depression forum",
        "anxiety": "Reads like an anxiety forum",
        "bipolar": "Reads like a bipolar forum",
        "neurodiversity": "Reads like an autism or ADHD forum",
        "addiction": "Reads like an addiction forum",
        "support": "Reads like a general support forum",
        "control": "Reads like an everyday forum",
    },
    weight=0.4,
)
DISTRESS = Source("distress", "regression", {"level": "A distressed tone"}, weight=0.3)
CONCERN = Source(
    "concern",
    "multi-label",
    {"crisis": "Reads like someone in danger", "suicidal": "Signs of suicidal thoughts"},
    anywhere=True,
    log_odds=True,
    weight=1.5,
)
KIND = Source(
    "kind",
    "multi-label",
    {
        "self-harm": "Signs of self-harm",
        "overdose": "Signs of an overdose",
        "eating": "Signs of an eating crisis",
        "abuse": "Signs of abuse",
        "friend": "Fear for someone else's life",
        "violence": "A possible threat of violence",
    },
    anywhere=True,
    weight=0.6,
)
CONDUCT = Source(
    "conduct",
    "multi-label",
    {
        "offensive": "Offensive language",
        "hate": "Hate",
        "unsafe-contact": "Unsafe contact",
        "encourages-harm": "Encourages harm",
        "spam": "Reads like spam",
        "unclear": "Hard to make sense of",
    },
    anywhere=True,
    log_odds=True,
)

# These two order the posts that no label applies to: a bleak post above a joke, a sharp one above
# a civil one.
DESPAIR = Source("despair", "multi-label", {"tone": "A despairing tone"}, log_odds=True, weight=0.8)
RUDENESS = Source("rudeness", "regression", {"level": "A rude tone"}, anywhere=True, weight=0.7)

PAPER_SOURCES = (EMOTION, TOXICITY, COMMUNITY, DISTRESS)
SOURCES = (CONCERN, KIND, DESPAIR, CONDUCT, RUDENESS, *PAPER_SOURCES)


def none_of(*sources: Source) -> dict[str, float]:
    """Targets that say that no label of these sources holds."""
    return {output: 0.0 for source in sources for output in source.outputs}
