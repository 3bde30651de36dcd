"""Online pictures beside a library's own: pooled for a job, kept, fetched and screened."""
