import streamlit as st

st.title("physiology")
