"""Flags for the views that the tests render."""

SEAHORSE = ["--center", "-0.743643887037151,0.131825904205330"]
SMALL = [*SEAHORSE, "--zoom", "3000", "--size", "67x41", "--iterations", "900"]
# From direct iteration to beyond the range of a double.
DEEP = ["--center", "0,1", "--zoom", "1E400", "--size", "48x30", "--iterations", "2000"]
# Soon writes rows, and would go on for hours.
ENDLESS = [*SEAHORSE, "--zoom", "1e8", "--size", "4000x1000000", "--backend", "cpu"]
