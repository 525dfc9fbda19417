import streamlit as st

from pages.components import cell_browser, cell_view, session
from pages.components.text import nothing_yet, plain
from petilla.exploring import gallery

cells = session.cached(gallery.directory, session.study().read("gallery.size").row(0))
asked = st.query_params.get("cell")
cell = gallery.find(session.study(), cells, asked) if asked else None

if cell:
    cell_view.show(cell, cell_browser.chosen(cells)["cell"].to_list())
else:
    st.title("Cells")
    if cells.is_empty():
        nothing_yet("The study has no cells yet. Import some:", "petilla import morphologies STUDY FOLDER")
    if asked:
        st.warning(plain(f"The study has no cell called '{asked}'."), icon=":material/search_off:")
    cell_browser.show(cells)
