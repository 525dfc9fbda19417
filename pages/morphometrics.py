import streamlit as st

st.title("morphometrics")
