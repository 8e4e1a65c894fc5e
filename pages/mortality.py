import streamlit as st

st.title("Mortality risk")
