from moderation.models.cases import Case, CaseNote, Outcome
from moderation.models.install import AuditEntry, Install
from moderation.models.items import Content, Item, Publication, Revision, Scoring, Split
from moderation.models.labels import Dispute, LabelFix
from moderation.models.learning import (
    CachedReading,
    LatestAttempt,
    ModelVersion,
    TrainingRun,
    TrainingSchedule,
)
from moderation.models.people import Role, User
from moderation.models.policy import Policy, Reason
from moderation.models.reviews import Decision, Lane, Order, Review, Verdict
from moderation.models.scoring import Assessment, Priority, ScorerStatus, ScoringTask
from moderation.models.sources import ApiKey, Source

__all__ = [
    "ApiKey",
    "Assessment",
    "AuditEntry",
    "CachedReading",
    "Case",
    "CaseNote",
    "Content",
    "Decision",
    "Dispute",
    "Install",
    "Item",
    "LabelFix",
    "Lane",
    "LatestAttempt",
    "ModelVersion",
    "Order",
    "Outcome",
    "Policy",
    "Priority",
    "Publication",
    "Reason",
    "Review",
    "Revision",
    "Role",
    "ScorerStatus",
    "Scoring",
    "ScoringTask",
    "Source",
    "Split",
    "TrainingRun",
    "TrainingSchedule",
    "User",
    "Verdict",
]
