"""How a problem's programs are built, run and checked."""
