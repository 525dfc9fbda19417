import streamlit as st

st.title("networks")
