import streamlit as st

st.title("Compare scores")
