"""How right the results are, on real or simulated data. Run each module on its own."""
