"""How an open study is going. `measuring` counts, and `page` lays out the panels."""
