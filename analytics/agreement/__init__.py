"""How far a panel agrees, where it does not, and what it most likely meant."""
