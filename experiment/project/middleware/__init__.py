"""What every request passes through besides Django's own; `settings.MIDDLEWARE` has the order."""
