"""What every report shares: tables, figures, files and stored results. Start at `presentation`."""
