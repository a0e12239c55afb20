"""The Django project and the apps that run a study."""
