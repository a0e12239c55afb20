"""The public site. Every view is given a `visits.Visit`."""
