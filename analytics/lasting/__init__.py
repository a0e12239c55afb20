"""The lasting effect of a published study: measuring it, and putting it into words."""
