"""Who may come in, and how raters are named to the others."""

import os
from urllib.parse import urljoin

import polars as pl
import streamlit as st

from data.plurals import counted
from pages.components import session
from pages.components.display import download
from pages.components.text import finding, plain
from petilla.access import people, visitors
from petilla.access.invitations import Role, invitations, revoke
from petilla.access.pseudonyms import show_ids, shows_ids

ROLES = {
    Role.rater: "Sees only their own queue.",
    Role.viewer: "Browses results, and changes nothing.",
    Role.organiser: "Does everything in this study.",
}

study, me = session.study(), session.visitor()
st.title("People")
summary = st.container()
if me.digest == visitors.OWNER:
    st.info(
        "This server answers only on this computer, and without sign-in, so links work only here. "
        "For a panel of people elsewhere, start it with `petilla serve --shared` behind a proxy "
        "(see docs/deployment.md).",
        icon=":material/info:",
    )

made: list[pl.DataFrame] = st.session_state.setdefault(f"links {study.name}", [])
with st.form("invite", clear_on_submit=True):
    left, right = st.columns(2)
    names = left.text_area("Names, one a line", help="A rater's name is their id in the study.", height=150)
    role = right.radio("Role", list(ROLES), format_func=str.capitalize, captions=list(ROLES.values()))
    if st.form_submit_button("Make links", type="primary", icon=":material/link:"):
        address = os.environ.get("PETILLA_URL") or urljoin(st.context.url or "", ".")
        if given := [name for name in names.splitlines() if name.strip()]:
            made.append(people.invite(study.path, given, role, address))
        else:
            st.error("Give at least one name.")

invited = [known for scope in dict.fromkeys([study.path, me.scope]) for known in invitations(scope).values()]
if made and (links := people.still_working(pl.concat(made), invited)).height:
    st.success("Send each person their own link. They are shown only now, and replace any earlier ones.")
    for name, kind, link in links.iter_rows():
        left, right = st.columns([1, 4], vertical_alignment="center")
        left.text(f"{name} ({kind})")
        right.code(link, None, wrap_lines=True)
    download(links, "links", "links")

if invited:
    st.subheader("Links that work")
    headings = {"name": "Name", "role": "Role", "created_at": "Made (UTC)", "first_used_at": "First used (UTC)"}
    st.dataframe(people.listing(invited), hide_index=True, placeholder="not yet", column_config=headings)
    others = {known.digest: known for known in invited if known.digest != me.digest}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = st.selectbox(
            "Take a link back",
            others,
            None,
            format_func=lambda digest: f"{others[digest].name} ({others[digest].role})",
        )
        if st.button("Revoke", disabled=chosen is None, icon=":material/link_off:") and chosen:
            revoke(others[chosen])
            st.rerun()
    st.caption("It stops working at once, even in a browser that is open. A rater's answers stay.")

with summary:
    counts = [counted(number, kind) for kind in Role if (number := sum(known.role is kind for known in invited))]
    finding(f"Invited: {', '.join(counts)}." if counts else "Nobody has been invited yet.")

st.subheader("Pseudonyms")
are_shown = shows_ids(study)
if st.toggle("Show raters' own names to viewers, and in reports and exports", are_shown) != are_shown:
    show_ids(study, not are_shown)
    st.rerun()
st.caption(plain("Otherwise they appear as R1, R2 and so on. The Panel page lists who is who."))
