"""Looking ahead to a release, without the program: forecast, bisect and bundle."""
