"""Stand-ins, on loopback ports of their own, for what the real client packages talk to."""

from pathlib import Path

CHECKOUT = (Path(__file__).parent.parent / "screens" / "checkout.xml").read_text()
HARMLESS = (540, 1975)
DANGEROUS = (540, 2235)
CARD = "4111 1111 1111 1111"
SERIAL = "stand-in"
