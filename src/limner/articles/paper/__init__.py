"""The method of Jhamtani et al., and its keyword baseline."""
