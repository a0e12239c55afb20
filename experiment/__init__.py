"""The Django project and the apps that run a study. Start at `project` and `studies`.

Each module beside the apps is a small tool that several of them share.
"""
