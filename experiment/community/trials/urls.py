from django.urls import path

from experiment.community.trials import views

urlpatterns = [
    path("week/", views.week, name="site_week"),
    path("answer/<item_id:item>/", views.answer, name="site_answer"),
]
