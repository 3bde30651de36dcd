"""Where pictures come from. Every source yields Picture records."""
