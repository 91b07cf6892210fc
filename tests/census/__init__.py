"""Real GPU packages, healthy and broken, and what cupath says of each. README.md has the method."""
