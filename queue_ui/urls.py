from django.urls import path

from queue_ui.views import keys, live, models, queue, reason_model, reasons, setup, urgent

urlpatterns = [
    path("", queue.queue, name="queue"),
    path("decide/", queue.decide, name="decide"),
    path("examples/load/", queue.load_examples, name="load_examples"),
    path("examples/remove/", queue.remove_examples, name="remove_examples"),
    path("live/", live.live, name="live"),
    path("urgent/", urgent.lane, name="urgent"),
    path("urgent/<int:case_id>/", urgent.case, name="case"),
    path("urgent/<int:case_id>/acknowledge/", urgent.acknowledge, name="acknowledge_case"),
    path("urgent/<int:case_id>/close/", urgent.close, name="close_case"),
    path("urgent/<int:case_id>/decide/", urgent.decide_post, name="decide_case_post"),
    path("reasons/", reasons.reasons, name="reasons"),
    path("reasons/add/", reasons.add, name="add_reason"),
    path("reasons/<int:reason_id>/", reasons.edit, name="edit_reason"),
    path("models/", models.models, name="models"),
    path("models/retrain/", models.retrain, name="retrain"),
    path("models/runs/", models.history, name="training_history"),
    path("models/runs/<int:run_id>/status/", models.status, name="training_status"),
    path("models/runs/<int:run_id>/cancel/", models.cancel, name="cancel_training"),
    path("models/augmentation/", models.augmentation, name="augmentation"),
    path("models/reasons/<int:reason_id>/", reason_model.reason_model, name="reason_model"),
    path("models/reasons/<int:reason_id>/pin/", reason_model.pin, name="pin_reason"),
    path("models/reasons/<int:reason_id>/disputes/", reason_model.disputes, name="disputes"),
    path("models/reasons/<int:reason_id>/fix/", reason_model.fix, name="fix_label"),
    path("models/schedule/", models.schedule, name="training_schedule"),
    path("models/<slug:name>/activate/", models.activate, name="activate_version"),
    path("keys/", keys.keys, name="keys"),
    path("keys/<int:key_id>/revoke/", keys.revoke, name="revoke_key"),
    path("setup/<str:token>/", setup.setup, name="setup"),
]
