"""What ties the apps together: `settings`, `urls`, the `tagseed` program (`cli`), the server
(`serving`), backups and the demo.
"""
