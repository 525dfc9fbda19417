"""What a study holds, loaded for the analyses and stored for the imports."""
