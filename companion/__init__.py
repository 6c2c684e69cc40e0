"""The mathematics, explorers and exercises behind the course on evaluating predictors."""
