from django.urls import path

from queue_ui.views import keys, live, models, queue, reasons, setup, urgent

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
    path("models/status/", models.status, name="training_status"),
    path("models/schedule/", models.schedule, name="training_schedule"),
    path("models/<slug:name>/activate/", models.activate, name="activate_version"),
    path("keys/", keys.keys, name="keys"),
    path("keys/<int:key_id>/revoke/", keys.revoke, name="revoke_key"),
    path("setup/<str:token>/", setup.setup, name="setup"),
]
