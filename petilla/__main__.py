"""`python -m petilla`."""

from petilla.cli import main

if __name__ == "__main__":
    main()
