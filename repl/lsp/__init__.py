"""The language server. Only this folder knows the protocol, or imports pygls."""
