import streamlit as st

st.title("classification")
