"""What leaves a study: the report, exports and spreadsheets."""
