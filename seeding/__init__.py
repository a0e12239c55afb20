"""The science of tag seeding, on arrays and frames. Nothing here needs Django."""
