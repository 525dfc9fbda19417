"""Pure functions on frames and arrays: no Streamlit, no DuckDB, no files."""
