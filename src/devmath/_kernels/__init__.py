"""The compiled loops: one module per catalogue group and instruction set."""
