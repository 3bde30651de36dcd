"""The Picture record, decoding, metadata, licences and credit, export."""
