import streamlit as st

st.title("similarity")
