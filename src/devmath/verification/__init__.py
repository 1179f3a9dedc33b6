"""Checks devmath against a GPU: one that is present, or the checksums that were recorded on an H100."""
