"""Charts that both the pages and the report draw, free of Streamlit."""
