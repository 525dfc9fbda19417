"""Text on a page. Whatever comes from a study passes through `plain`, so that it is never read as Markdown."""

import re
from typing import NoReturn

import streamlit as st


def plain(text: object) -> str:
    """`text` for any label or message, shown letter for letter."""
    # Streamlit finds links, emoji and icons after it has undone escapes, so a word joiner breaks those up.
    joined = re.sub(r"(?<=:)(?=[\w/+-])|(?<=@)|(?<=www)(?=\.)|(?<=[-<>~])(?=[-=>])", "\u2060", str(text))
    return re.sub(r"([\\`*_{}\[\]()<>#+!|~$&=-]|(?<=\d)\.(?= ))", r"\\\1", joined).replace("\n", "  \n")


def finding(sentence: str) -> None:
    """The sentence with which a page opens."""
    st.markdown(plain(sentence))


def nothing_yet(message: str, command: str | None = None) -> NoReturn:
    """End an empty page by saying what to do next."""
    st.info(plain(message), icon=":material/info:")
    if command:
        st.code(command, language="bash", wrap_lines=True)
    st.stop()
