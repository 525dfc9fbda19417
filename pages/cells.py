import streamlit as st

st.title("cells")
