"""Files to data. Import the module you need: `releases` must load without pandas."""
