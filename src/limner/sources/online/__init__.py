"""Online picture services. `options`, `deadline` and `cache` load no HTTP stack."""
