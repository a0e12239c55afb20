"""Which tag and items each page of a running study offers.

Plain Python, because the web server runs them. Start at `recycling`.
"""
