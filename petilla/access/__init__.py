"""Who may see and change what: invitations, the gate in front of the dashboard, and pseudonyms."""
