"""Online picture services. `services`, `options`, `deadline` and `cache` load no HTTP stack."""
